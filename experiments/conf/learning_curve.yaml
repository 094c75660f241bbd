# Settings of experiments/learning_curve.py.
defaults:
  - universal_model
  - _self_

results: ${root:}/experiments/results/learning_curve.csv

languages: [
  coptic, greek, hungarian, indonesian, korean, maltese, north_sami, turkish, uyghur, vietnamese,
  welsh, wolof,
]

# There is also encoder, which downloads one.
studies: [text, curve, ablation, suggest, words, sizes, field, glossed, related]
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
  sizes:
    page: guide/glossed-text.md
    split: "test:200"
    unit: trees
    sizes:
      "words: 500": [0, 20]
      "words: 2,000": [0, 20]
      "words: 5,000": [0, 20]
  field:
    page: guide/glossed-text.md
    split: test
    unit: trees
    languages: [
      field/beja, field/cebuano, field/guajajara, field/ika, field/marathi, field/nahuatl, field/pashto, field/pesh,
    ]
    sizes:
      words alone: [0, 20]
      words and a dictionary: [0, 20]
      the better chain: [0]
  glossed:
    page: guide/glossed-text.md
    split: test
    unit: trees
    languages: [field/beja, field/cebuano, field/ika, field/pashto, field/pesh]
    sizes:
      words and glosses: [0, 20]
      words alone: [0, 20]
  related:
    split: test
    languages: [field/nahuatl, field/guajajara, field/marathi, field/pesh]
    sizes:
      words alone: [0, 20]
      words and a related language: [0, 20]
  encoder:
    split: "test:100"  # since the encoder is slow without a GPU
    unit: trees
    sizes:
      words: [0, 20]
      words and an encoder: [0, 20]
    groups:  # by whether the encoder has seen the language
      seen: [greek, hungarian, indonesian, korean, turkish, uyghur, vietnamese, welsh]
      never seen: [coptic, maltese, north_sami, wolof]
