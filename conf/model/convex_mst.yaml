# @package _global_
# Convex-MST (Grave and Elhadad 2015).
defaults:
  - /encoder
  - _self_
  - override /variant: none

model:
  name: convex_mst
  l2: 0.001
  steps: 10  # of Frank-Wolfe, in each epoch
prior:
  weight: 0.1
  at_parse: true
