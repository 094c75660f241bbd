# @package _global_
# For any language with universal tags. A preset sets no key that an option of a group sets to
# anything else, so that a choice on the command line always wins.
defaults:
  - override /prior: strong
  - override /tags: ud
  - override /model: staged

preset: best
decode: minimum_risk
data:
  max_length: 15
