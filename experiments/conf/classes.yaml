# Settings of experiments/classes.py.
defaults:
  - common
  - size: full
  - _self_

results: ${root:}/experiments/results/classes.csv
studies: [raw, learning_curve, poster]  # and embedding, which downloads its encoders

languages:
  raw: [ud2/english, ud2/portuguese, ud2/swedish, ud2/dutch]
  verb last: [ud2/basque, han2019/turkish, han2019/japanese]
poster: [wsj-sample, ud2/english, ud2/portuguese, ud2/swedish, ud2/dutch]
encoders: [google-bert/bert-base-multilingual-cased, FacebookAI/xlm-roberta-base]
