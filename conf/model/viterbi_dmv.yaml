# @package _global_
# The DMV as Spitkovsky, Alshawi and Jurafsky (2011) train it in their first stage.
defaults:
  - override /variant: none
  - override /em: hard

model:
  name: viterbi_dmv
  smoothing: 1.0
  smooth_in_training: true
  lexicalize: 0  # a word that is seen so often gets symbols of its own; 0: none does
  patience: 10
epochs: 100
mu: 0
