# @package _global_
# A labelled parser that starts from other languages' treebanks.
model:
  name: universal
  weights: shipped  # or a file of experiments/universal_model.py; null starts from nothing
  text_words: 25000  # the most words without annotation that it adapts to
  decoder_weight: 0.6  # with no trees; it falls as they grow in number
  guidelines: true  # whether UD's relations keep to its rules
  compact: false  # true keeps the network small, and learns neither XPOS nor FEATS
trees:
  projective: null  # arcs may cross if yours do
epochs: 1
p: 0.3
lr: 0.003
