# @package _global_
# As `best`, but nothing says which tag heads which.
defaults:
  - override /prior: modifiers
  - override /tags: ud
  - override /model: staged

preset: no_rules
decode: minimum_risk
data:
  max_length: 15
