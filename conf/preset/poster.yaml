# @package _global_
# The parser of the poster by Spitkovsky, Alshawi, Chang and Jurafsky (2011). It has no prior.
defaults:
  - override /tags: xpos
  - override /model: two_stage_dmv

preset: poster
data:
  max_length: 45
