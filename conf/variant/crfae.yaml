# @package _global_
# The plain CRF autoencoder.
variant:
  name: crfae
  corruptions: {}
  corrupt_output: false
