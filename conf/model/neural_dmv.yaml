# @package _global_
# The neural DMV (Jiang, Han and Tu 2016).
defaults:
  - override /variant: none
  - override /em: soft

model:
  name: neural_dmv
  tag_size: 20
  valence_size: 10
  hidden_size: 20
  steps: 50  # of Adam, in each M-step
  start_steps: 500
lr: 0.001
mu: 0
