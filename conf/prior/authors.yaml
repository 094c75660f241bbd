# The prior of the authors' program. Its rules name the twelve older universal tags, so under today's
# tags PROPN, AUX and CCONJ have none. `function_head` has the same rules for those tags too.
name: authors
match: universal
rules:
  VERB: [VERB, NOUN, PRON, ADV, ADP]
  NOUN: [NOUN, ADJ, DET, NUM]
  ADJ: [ADV]
  ADP: [NOUN]
