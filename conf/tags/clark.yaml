name: clark
classes: 30
spelling: 0.3
text: null
words: null
