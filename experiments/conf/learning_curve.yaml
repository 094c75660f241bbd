# Settings of experiments/learning_curve.py.
defaults:
  - universal_model
  - _self_

results: ${root:}/experiments/results/learning_curve.csv

languages: [
  coptic, greek, hungarian, indonesian, korean, maltese, north_sami, turkish, uyghur, vietnamese,
  welsh, wolof,
]

studies: [text, curve, ablation, suggest, words]  # and encoder, which downloads one
plans:
  text:
    split: test
    sizes:
      dcrfae, from text: [0, 20, 100, 1000000]  # the last is all
      UDPipe 1, from text: [20, 100]
  curve:
    split: test
    unit: trees
    sizes:
      dcrfae: [0, 20, 100, 500]
      a third of the arcs: [100]
      UDPipe 1: [20, 100]
  ablation:
    page: research/universal.md  # the others are in guide/accuracy.md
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
  words:
    split: test
    unit: trees
    sizes:
      words: [0, 20, 100]
      words and order: [0]
      words, order and list: [0]
      the better chain: [0]
  encoder:
    split: "test:100"  # since the encoder is slow without a GPU
    unit: trees
    sizes:
      words: [0, 20]
      words and an encoder: [0, 20]
    groups:  # by whether the encoder has seen the language
      seen: [greek, hungarian, indonesian, korean, turkish, uyghur, vietnamese, welsh]
      never seen: [coptic, maltese, north_sami, wolof]
