# @package _global_
# For a language with no treebank, or the first trees of one. It gives relations too.
defaults:
  - override /model: universal
  - override /tags: auto

preset: universal
decode: minimum_risk
tags:
  endings: true
data:
  max_length: 40
