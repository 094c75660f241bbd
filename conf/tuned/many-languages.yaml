# @package _global_
# Written by experiments/languages.py: one setting of each variant for all languages.
# That of `wl` is for `tags=fine`.
lr: ${tuned.${variant.name}.lr}
l1: ${tuned.${variant.name}.l1}
model:
  batch_size: ${tuned.${variant.name}.model_batch_size}
  smoothing: ${tuned.${variant.name}.model_smoothing}
  start_passes: ${tuned.${variant.name}.model_start_passes}
  average: ${tuned.${variant.name}.model_average}
epochs: ${tuned.${variant.name}.epochs}
tuned:
  crfae:
    lr: 0.3
    l1: 1.0
    model_batch_size: 50
    model_smoothing: 1.0
    model_start_passes: 0
    model_average: 10
    epochs: 20
  fl:
    lr: 0.3
    l1: 1.0
    model_batch_size: 200
    model_smoothing: 1.0
    model_start_passes: 5
    model_average: 10
    epochs: 20
  wl:
    lr: 0.3
    l1: 1.0
    model_batch_size: 200
    model_smoothing: 1.0e-08
    model_start_passes: 5
    model_average: 1
    epochs: 40
