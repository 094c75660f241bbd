# @package _global_
# For plain text: it reads no tag.
defaults:
  - override /prior: induced
  - override /tags: clark
  - override /model: staged

preset: raw
decode: minimum_risk
tags:
  spelling: 1.0
data:
  max_length: 15
