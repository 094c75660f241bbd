name: brown
classes: 50
text: null
words: null
