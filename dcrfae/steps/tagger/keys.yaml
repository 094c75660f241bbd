title: The tagger, and what helps to name word classes
keys:
  tags.words:
    text: >-
      A [list of some words](../guide/helping.md#a-word-list) of each universal tag or, for `predicted`, [a dictionary](../guide/helping.md#a-dictionary).
    tags: [predicted, clark, brown, untagger, embedding, file, lexical_full, lexical_partial, lexical_none, your own]
  tags.text:
    text: Further files to learn the word classes from.
    tags: [predicted, clark, brown, untagger, embedding, file, lexical_full, lexical_partial, your own]
  tags.encoder:
    text: >-
      A [pretrained encoder](../guide/helping.md#a-pretrained-encoder), as a name on the Hugging Face hub
      or a folder. The tagger has none by default, and the clusterings have multilingual BERT.
    tags: [predicted, embedding, untagger, your own]
  tags.keep:
    text: >-
      Whether the parser reads and keeps the tags that its input has, and predicts only the others.
      `tags=auto` sets it if all the training sentences have trees, or if they have glosses and no FEATS.
    tags: [predicted]
  tags.device: Where the pretrained encoder runs, if not on `device`.
  tags.format: The format of the files above, if it is not `format`. The suffix of a `tags.text` file comes first.
  tags.encoding: Their encoding, if it is not `encoding`.
