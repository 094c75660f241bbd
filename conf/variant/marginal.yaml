# @package _global_
# Feature-level corruption, with the noise summed out instead of drawn.
variant:
  name: marginal
  corruptions:
    feature: ${p_feature}
  corrupt_output: false
  marginalize: true
mu: 0
