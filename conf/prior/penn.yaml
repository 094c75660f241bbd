# Penn Treebank tags, by prefix. Needs tags=xpos.
name: penn
match: prefix
rules:
  ROOT: [MD, VB]
  MD: [VB]
  VB: [VB, NN, PR, WP, RB]
  NN: [NN, JJ, CD]
  IN: [NN]
  JJ: [RB]
