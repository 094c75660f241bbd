# What the commands that read sentences share.
format: null
encoding: utf-8

text:  # null is as the model was trained
  language: null
  letters: null
  stops: null
  tiers:  # null goes by the usual names
    id: null
    speaker: null
    text: null
    words: null
    morphemes: null
    glosses: null
    pos: null
    translation: null
