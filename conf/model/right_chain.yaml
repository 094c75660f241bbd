# @package _global_
# Each word's head is the word on its right.
defaults:
  - override /variant: none

model:
  name: right_chain
epochs: 0
