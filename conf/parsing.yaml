# What the commands that parse share.
max_words: 1000
