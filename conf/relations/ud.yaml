# The relations of Universal Dependencies 2, and what its guidelines ask of a tree's labels.
# A saved parser keeps a copy. A rule holds for a relation's subtypes too.

# In the order of the universal model's outputs. `punct` is missing, as marks are attached afterwards.
names: [
  root, acl, advcl, advmod, amod, appos, aux, case, cc, ccomp, clf, compound, conj, cop, csubj, dep,
  det, discourse, dislocated, expl, fixed, flat, goeswith, iobj, list, mark, nmod, nsubj, nummod,
  obj, obl, orphan, parataxis, reparandum, vocative, xcomp,
]

# The tags that a word with this relation can have, or cannot.
only_tags:
  advmod: [ADJ, ADV, CCONJ, DET, PART, SYM]
  aux: [AUX]
  cop: [AUX, DET, PRON, SYM]
  det: [DET, PRON]
  expl: [DET, PART, PRON]
  goeswith: []  # it needs changes to other columns
  nummod: [NOUN, NUM, SYM]
never_tags:
  case: [ADJ, AUX, DET, NUM, PRON, PROPN]
  cc: [ADJ, AUX, DET, INTJ, NOUN, NUM, PRON, PROPN, VERB]
  fixed: [PROPN]
  mark: [ADJ, AUX, DET, INTJ, NOUN, NUM, PRON, PROPN]
never_head_tags:
  fixed: [PROPN]

after_head: [appos, conj, fixed, flat]

# A head has at most one dependent of each group, not counting those of the subtype `outer`.
single: [[nsubj, csubj], [obj]]

# The dependents that a function word can have.
only_dependents:
  aux: [cc, conj, fixed, reparandum]
  case: [advmod, cc, conj, fixed, obl, reparandum]
  cc: [conj, fixed, reparandum]
  clf: [advmod, cc, conj, fixed, obl, reparandum]
  cop: [cc, conj, fixed, reparandum]
  det: [advmod, case, cc, clf, compound, conj, det, discourse, fixed, flat, obl, parataxis, reparandum]
  fixed: [conj, reparandum]
  mark: [advmod, cc, conj, fixed, obl, reparandum]

# A word with one of these tags and relations is no predicate, so none of its dependents is `obl`.
nominal_tags: [NOUN, PRON, PROPN]
nominal_relations: [dislocated, expl, iobj, nmod, nsubj, obj, obl, vocative]
