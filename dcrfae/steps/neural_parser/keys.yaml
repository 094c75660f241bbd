title: The neural parser
keys:
  word_order:
    text: >-
      [What you know](../guide/helping.md#the-word-order) of the language: any of `svo`, `sov`, `vso`, `vos`,
      `ovs`, `osv`, `prepositions`, `postpositions`, `adjective_first` and `adjective_last`.
    model: [universal]
  model.weights:
    text: >-
      The weights that it and the tagger start from: `shipped`, or
      [a file of your own](../research/universal.md#the-shipped-weights). `null` starts from nothing.
    model: [universal]
  model.text_words:
    text: The most words without annotation that it adapts to.
    model: [universal]
  model.decoder_weight:
    text: The decoder's weight when there are no trees. It is halved where tags are predicted.
    model: [universal]
  model.guidelines:
    text: Whether UD's relations [keep to its rules](../guide/correcting.md#valid-ud).
    model: [universal]
  model.compact:
    text: >-
      `true` trains a large treebank several times faster, and less well. The network stays small, reads
      only a word's affixes and has projective trees, and XPOS, FEATS, capitals, glosses and the heads
      of punctuation are not learned.
    model: [universal]
