# Settings of experiments/poster.py.
defaults:
  - common
  - size: full
  - _self_

results: ${root:}/experiments/results/poster.csv
studies: [gold_tags, induced_classes, other_models]

nltk_data: ${oc.env:NLTK_DATA,nltk_data}  # holds corpora/reuters and corpora/brown
amounts: [0, 250000, 1000000, 2400000]  # tokens of them
classes: 200
languages: [wsj-sample, ud2/swedish, ud2/basque]  # of other_models
