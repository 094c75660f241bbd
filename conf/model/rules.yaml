# @package _global_
# The prior alone, with ties going to the shorter arcs.
defaults:
  - override /variant: none
  - override /prior: ud

model:
  name: rules
prior:
  at_parse: true
epochs: 0
