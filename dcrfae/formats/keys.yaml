title: Reading files
keys:
  format: >-
    The [format](files.md#formats), where the suffix does not say: `conllu`, `conllup`, `conll`,
    `dp`, `pos`, `vertical`, `txt`, `numbered` or `crfae`; `raw` for running text, and `paragraphs` or
    `lines` for an untokenised paragraph or sentence on each line; `flextext`, `toolbox`, `eaf` or
    `table` for [glossed text](files.md#glossed-text).
  encoding: The encoding of the files that are read. All that is written is UTF-8.
  max_words: >-
    The most words of a sentence that is parsed or has a tree. A longer one is refused, since time
    grows with the cube of the length.
