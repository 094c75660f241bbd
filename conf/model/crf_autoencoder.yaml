# @package _global_
# The denoising CRF autoencoder (Jiang, Cai and Tu 2020).
defaults:
  - /encoder
  - _self_

model:
  name: crf_autoencoder

  batch_size: 200
  shuffle: true
  epsilon_in_root: false
  encoder_passes: 2
  decoder_passes: 2
  smoothing: 1.0e-8
  decoder_head: clean
  decoder_bins: null  # []: θ knows the direction; [1, 2]: and these bins of distance
  decoder_options: {}  # this and the next two are for a user's own
  decoder_steps: 10
  decoder_lr: 0.1
  valence: false
  rules_scale: 25  # over n + 1
  scale_at_parse: false
  average: 1  # of the last epochs

  start: counts
  start_passes: 5
  start_lr: 0.1
  start_l1: 1.0
