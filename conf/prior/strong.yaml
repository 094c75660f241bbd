# All that is assumed of Universal Dependencies. It needs tags=ud to know copulas and CONJ.
defaults: [leaves, _self_]

name: strong
weight: 2
rules:
  ROOT: [VERB]
  VERB: [NOUN, PROPN, PRON, ADJ, ADV, AUX, SCONJ, CCONJ, PART]
  NOUN: [NOUN, PROPN, ADJ, DET, NUM, ADP]
  PROPN: [NOUN, ADJ, DET, NUM, ADP]
  PRON: [ADP]
  NUM: [ADP]
  ADJ: [ADV]
leaves: {ADV: 3, PRON: 3}
preferences:
  - {heads: [NOUN], children: [PROPN, DET, PRON, AUX], left: 1, right: 1}
  - {heads: [PROPN], children: [PROPN, DET], left: 1, right: 1}
  - {heads: [ADJ], children: [NOUN, PROPN, PRON, AUX], left: 1, right: 1}  # as a predicate
  # The first word heads a name, a number or a foreign phrase.
  - {heads: [PROPN], children: [PROPN], left: -2, right: 2}
  - {heads: [NUM], children: [NUM], left: -2, right: 2}
  - {heads: [X], children: [X], left: -2, right: 2}
  # A conjunction depends on the conjunct after it, but in UD 1 on the first.
  - {children: [CCONJ], left: 3}
  - {children: [CONJ], left: -3, right: 3}
  # Where the verb comes last, its arguments stand in a row without depending on each other.
  - {heads: [NOUN, PROPN, NUM], children: [NOUN, PROPN, NUM], left: -1, right: -3, order: verb_last}
  - {heads: [NOUN], children: [VERB], right: -3, order: verb_last}
  # Adjectives keep to the side on which they usually stand.
  - {heads: [NOUN, PROPN, NUM], children: [ADJ], right: -5, order: adjective_first}
  - {heads: [NOUN, PROPN, NUM], children: [ADJ], left: -5, order: adjective_last}
sides: 1.5
log_length: 0.4
punctuation: 2
coordination: 2
parse_scale: 0.7
