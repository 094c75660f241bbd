# @package _global_
# Word-level corruption of the input.
variant:
  name: wl
  corruptions:
    word: ${p_word}
  corrupt_output: false
