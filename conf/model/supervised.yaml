# @package _global_
# The encoder, trained on gold trees.
defaults:
  - /encoder
  - _self_
  - override /variant: none

model:
  name: supervised
  batch_size: 50
l1: 0.03
epochs: 10
