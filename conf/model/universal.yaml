# @package _global_
# A labelled parser that starts from other languages' treebanks.
model:
  name: universal
  weights: shipped  # or a file of experiments/universal_model.py; null starts from nothing
  text_words: 25000  # the most words without annotation that it adapts to
  decoder_weight: 0.5
epochs: 1
p: 0.25
lr: 0.003
