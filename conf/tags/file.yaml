name: file
file: null
classes: 0  # as in the file
words: null
