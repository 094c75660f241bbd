title: The prior
keys:
  prior:
    text: >-
      [What is assumed of trees](../research/method.md#prior): `none`, `ud`, `function_head` (also called
      `function_head_full`), `authors`, `penn`, `leaves`, `modifiers`, `strong`, `strong_function_head` or
      `induced`. Each of its terms adds to an arc's score in training.
    model: [crf_autoencoder, universal, dmv, neural_dmv, viterbi_dmv, convex_mst, your own]
  prior.at_parse: Whether parsing uses the prior too. That works with every model.
  prior.parse_scale: How much of it parsing uses.
  prior.rules: "`head: [children]`. Add some with `+prior.rules.ADP=[NOUN]`, or drop all with `prior.rules={}`."
  prior.match: Whether the rules name `universal` tags, or match the treebank's own by `prefix`.
  prior.weight: The bonus of an arc that matches a rule.
  prior.preferences: >-
    A list of `{heads, children, left, right, order}`, each a bonus by the child's side. It is scaled
    by how far the text has the `order`: `verb_last`, `adjective_first` or `adjective_last`.
  prior.leaves: The cost of heading a word, by tag. `{}` drops them all, and `CLOSED` names the closed induced classes.
  prior.function_word: A tag whose cost in `prior.leaves` is at least this is a function word, and pays the same to be the root.
  prior.sides: >-
    A function word that starts sentences more often than it ends them gets this bonus for standing
    before its head, and pays as much for standing after it. For one that ends more, it is the reverse.
  prior.length: The cost of each word of an arc's length.
  prior.log_length: The cost of the logarithm of that length.
  prior.punctuation: The cost of an arc over punctuation.
  prior.punctuation_free: The children that do not pay it.
  prior.coordination: The bonus of a rightward arc between like tags over a conjunction.
  prior.conjunctions: The tags of conjunctions.
  prior.unlike_conjuncts: The share of that bonus for an arc between unlike tags.
  prior.terms: The weight of each [term of your own](../research/extending.md#a-prior-term).
