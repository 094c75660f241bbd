# @package _global_
# A CRF autoencoder that starts from a DMV's posteriors, and whose decoder is one.
defaults: [crf_autoencoder, _self_]

stages:
  - {model: dmv, epochs: 5}
model:
  decoder_bins: []
  valence: true
  smoothing: 0.1
epochs: 2
