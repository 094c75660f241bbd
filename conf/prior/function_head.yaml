# Treebanks older than Universal Dependencies, where adpositions are heads.
name: function_head
match: universal
rules:
  VERB: [VERB, NOUN, PRON, ADV, ADP]
  NOUN: [NOUN, ADJ, DET, NUM, CCONJ]
  ADJ: [ADV]
  ADP: [NOUN]
