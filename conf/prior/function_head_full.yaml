# The rules of `function_head`, which were written for twelve tags, spelled out for all seventeen:
# a PROPN is a noun, and an AUX a verb.
name: function_head_full
match: universal
rules:
  VERB: [VERB, AUX, NOUN, PROPN, PRON, ADV, ADP]
  AUX: [VERB, AUX, NOUN, PROPN, PRON, ADV, ADP]
  NOUN: [NOUN, PROPN, ADJ, DET, NUM, CCONJ]
  PROPN: [NOUN, PROPN, ADJ, DET, NUM, CCONJ]
  ADJ: [ADV]
  ADP: [NOUN, PROPN]
