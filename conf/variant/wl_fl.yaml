# @package _global_
# Both corruptions at once.
variant:
  name: wl_fl
  corruptions:
    word: ${p_word}
    feature: ${p_feature}
  corrupt_output: false
