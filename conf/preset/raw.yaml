# @package _global_
# For plain text: it reads no tag.
defaults:
  - override /prior: induced
  - override /tags: clark
  - override /model: staged

preset: raw
decode: minimum_risk
data:
  max_length: 15
