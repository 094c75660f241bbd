# @package _global_
# The whole parser of Spitkovsky, Alshawi and Jurafsky (2011).
defaults:
  - override /variant: none
  - override /em: hard

stages:
  - {model: viterbi_dmv, data: {max_length: 15}}
model:
  name: viterbi_dmv
  smoothing: 1.0
  smooth_in_training: false
  lexicalize: 100
  patience: 10
constraint:
  training: loose
  parsing: sprawl
epochs: 40
mu: 0
