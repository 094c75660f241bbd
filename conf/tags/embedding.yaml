name: embedding
encoder: google-bert/bert-base-multilingual-cased
classes: 50
text: null
words: null
