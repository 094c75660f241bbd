name: clark
classes: 30
spelling: 1.0
text: null
words: null
