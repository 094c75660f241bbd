# Settings of experiments/learning_curve.py.
defaults:
  - universal_model
  - _self_

results: ${root:}/experiments/results/learning_curve.csv
models: ${root:}/runs/universal  # where the universal models that lack a language are kept

languages: [
  coptic, greek, hungarian, indonesian, korean, maltese, north_sami, turkish, uyghur, vietnamese,
  welsh, wolof,
]
# The languages of a fold are left out of one model together. Any other is left out by itself.
folds:
  - [korean, vietnamese, wolof]
  - [coptic, uyghur, welsh]
  - [indonesian, maltese, north_sami]

studies: [curve, ablation, suggest]
plans:
  curve:
    split: test
    unit: trees
    sizes:
      dcrfae: [0, 20, 100, 500]
      a third of the arcs: [100]
      UDPipe 1: [20, 100]
  ablation:
    split: dev
    unit: trees
    sizes:
      dcrfae: [0, 20]
      without the text: [0, 20]
      without corruption: [20]
      without the universal model: [20]
  suggest:
    split: dev
    unit: words
    sizes:
      pick=useful: [600]
      pick=random: [600]
