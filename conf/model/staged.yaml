# @package _global_
# A CRF autoencoder that starts from a DMV's posteriors, and whose decoder is a DMV too.
defaults: [crf_autoencoder, _self_]

stages:
  - {model: dmv, epochs: 5}
model:
  decoder_bins: []
  valence: true
  smoothing: 0.1
  rules_scale: 0
  scale_at_parse: true
epochs: 2
p: 0.7
lr: 0.03
