# @package _global_
# The plain autoencoder as the program of its authors trains it (caijiong/CRFAE-Dep-Parser).
defaults:
  - override /variant: crfae

preset: authors
model:
  templates:
    - [left, shared]
    - [right, shared]
    - [left, right]
    - [left, before_left, right, shared]
    - [left, after_left, right, shared]
    - [left, right, before_right, shared]
    - [left, right, after_right, shared]
  shuffle: false
  epsilon_in_root: true
  start: authors
