# @package _global_
# Data augmentation: word-level corruption of input and output alike.
variant:
  name: da
  corruptions:
    word: ${p_word}
  corrupt_output: true
mu: 0
