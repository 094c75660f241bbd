# As `strong`, for treebanks in which adpositions and auxiliaries are heads and a phrase of nouns
# is headed by its last, such as the Penn Treebank. Only the rules and the leaves differ.
name: strong_function_head
match: universal
weight: 2
rules:
  ROOT: [VERB, AUX]
  AUX: [VERB, AUX, NOUN, PROPN, PRON, ADJ, ADV, ADP]
  VERB: [NOUN, PROPN, PRON, ADJ, ADV, ADP, PART]
  NOUN: [NOUN, PROPN, ADJ, DET, NUM, ADP, CCONJ, PART]
  PROPN: [PROPN, ADJ, DET, NUM]
  ADP: [NOUN, PROPN, PRON, NUM, SYM]
  PART: [NOUN, PROPN, NUM, SYM]
  SYM: [NUM]
  ADJ: [ADV]
leaves: {CCONJ: 10, DET: 10, ADJ: 3, ADV: 3, PRON: 3, NUM: 1, PROPN: 1}
preferences:
  - {heads: [NOUN, PROPN], children: [NOUN, PROPN], left: 1, right: -3}
  - {heads: [NOUN], children: [PROPN, DET, ADJ, NUM], left: 1, right: -2}
  - {heads: [VERB, AUX], children: [VERB, AUX], left: -2, right: 2}
  - {heads: [ADP], children: [NOUN, PROPN, PRON, NUM, VERB], left: -3, right: 1}
  - {heads: [PART], children: [NOUN, PROPN], left: 1, right: 1}
  - {heads: [VERB], children: [PART], left: 3}
  - {children: [CCONJ], left: 3}
sides: 1.5
log_length: 0.4
length: 0.1
punctuation: 2
coordination: 2
at_parse: true
parse_scale: 0.7
