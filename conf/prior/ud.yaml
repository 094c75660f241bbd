# Universal Dependencies: content words are heads. Rules are `head: [children]`.
name: ud
match: universal
rules:
  ROOT: [VERB, NOUN]
  VERB: [VERB, NOUN, PROPN, PRON, ADV, AUX, SCONJ, CCONJ, PART]
  NOUN: [NOUN, PROPN, ADJ, DET, NUM, ADP, CCONJ]
  PROPN: [NOUN, PROPN, ADJ, DET, NUM, ADP, CCONJ]
  ADJ: [ADV]
