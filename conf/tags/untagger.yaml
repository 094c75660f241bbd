name: untagger
base: clark
classes: 50
spelling: 0.3
file: null
encoder: google-bert/bert-base-multilingual-cased
text: null
words: null
