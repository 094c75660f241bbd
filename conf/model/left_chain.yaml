# @package _global_
# Each word's head is the word on its left.
defaults:
  - override /variant: none

model:
  name: left_chain
epochs: 0
