name: untagger
base: clark
classes: 50
spelling: 1.0
file: null
encoder: google-bert/bert-base-multilingual-cased
text: null
words: null
