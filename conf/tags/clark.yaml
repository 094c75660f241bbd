name: clark
classes: 50
spelling: 1.0
text: null
words: null
