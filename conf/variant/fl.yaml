# @package _global_
# Feature-level corruption.
variant:
  name: fl
  corruptions:
    feature: ${p_feature}
  corrupt_output: false
