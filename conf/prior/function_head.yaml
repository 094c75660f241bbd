# For treebanks older than Universal Dependencies, where adpositions are heads. The published rules
# are for twelve tags, so here a PROPN counts as a noun, and an AUX as a verb.
name: function_head
match: universal
rules:
  VERB: [VERB, AUX, NOUN, PROPN, PRON, ADV, ADP]
  AUX: [VERB, AUX, NOUN, PROPN, PRON, ADV, ADP]
  NOUN: [NOUN, PROPN, ADJ, DET, NUM, CCONJ]
  PROPN: [NOUN, PROPN, ADJ, DET, NUM, CCONJ]
  ADJ: [ADV]
  ADP: [NOUN, PROPN]
