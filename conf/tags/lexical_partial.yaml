name: lexical_partial
classes: 100
text: null
words: null
