title: Word classes
keys:
  tags: >-
    What the parser sees of each word. [From given tags](files.md#tags): `upos`, `xpos`, `native`, `fine`,
    `ud`, `most_frequent`, `most_frequent_pair` or `union_all`.
    [From words](../research/word-classes.md#word-classes): `clark`, `brown`, `untagger`, `embedding`, `file`,
    `lexical_full`, `lexical_partial` or `lexical_none`. Under `model=universal`, `predicted` adds the
    tagger, and its preset's `auto` does so [if most of the text lacks tags](../guide/first-parse.md#text-that-is-partly-tagged).
  tags.map: A YAML file of [universal tags](files.md#tags) for your own tag set, or `prague` or `parole`.
  tags.endings:
    text: Whether the decoder also generates each word's last letter. `tags=ud` and `+preset=universal` set it.
    model: [crf_autoencoder, universal, dmv, neural_dmv, viterbi_dmv]
  tags.split:
    text: The features that may split each tag.
    tags: [fine, your own]
  tags.gold:
    text: "The column that is read: `upos` or `xpos`. `native` has `xpos`."
    tags: [most_frequent, most_frequent_pair, union_all, native, your own]
  tags.letters:
    text: How many of a tag's first characters count. With 0, all do.
    tags: [native, your own]
  tags.classes:
    text: How many classes there are. `clark` has 30, `lexical_partial` 100, and `file` 0, which keeps the file's own.
    tags: [brown, clark, untagger, embedding, lexical_partial, file, your own]
  tags.spelling:
    text: The weight of endings and shape.
    tags: [clark, untagger, your own]
  tags.base:
    text: "The classes that it starts from: `clark`, `brown`, `embedding` or `file`."
    tags: [untagger, your own]
  tags.file:
    text: A file of another tool's classes.
    tags: [file, untagger, your own]
  tags.options:
    text: The settings of [a scheme of your own](../research/extending.md#a-tag-scheme).
    tags: [your own]
