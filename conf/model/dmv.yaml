# @package _global_
# The dependency model with valence (Klein and Manning 2004).
defaults:
  - override /variant: none
  - override /em: soft

model:
  name: dmv
  smoothing: 0.1
mu: 0
