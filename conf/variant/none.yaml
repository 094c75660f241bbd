# @package _global_
# No corruption, for the models that are no autoencoder.
variant:
  name: none
  corruptions: {}
  corrupt_output: false
