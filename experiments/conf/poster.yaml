# Settings of experiments/poster.py.
defaults:
  - common
  - size: full
  - _self_

results: ${root:}/experiments/results/poster.csv
studies: [claims, amounts, smoothing, constraints, other_models]

nltk_data: ${oc.env:NLTK_DATA,nltk_data}  # holds corpora/conll2000 and corpora/reuters
cache: ${root:}/runs/poster
amounts: [64000, 270000, 1000000]  # words: the WSJ sample, then CoNLL-2000 too, then Reuters too
samples: 5
classes: 200
# That of the first stage, for a million words. It was chosen on dev, and is scaled with the text.
smoothing: {xpos: 10, most_frequent: 10, lexical_full: 0.001, clark: 0.1, untagger: 0.1}
class_counts: [50, 200]  # this and the next are for the study `smoothing`
smoothings: [10, 1, 0.1]
languages: [wsj-sample, ud2/swedish, ud2/basque]  # of other_models
