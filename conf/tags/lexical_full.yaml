name: lexical_full
words: null
