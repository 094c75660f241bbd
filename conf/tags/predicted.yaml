# Universal tags from the words alone, for +preset=universal.
name: predicted
text: null
words: null
encoder: ""
keep: false
