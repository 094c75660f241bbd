# Settings of experiments/paper.py.
defaults:
  - common
  - corpus: ud2
  - size: full
  - _self_

studies: ${corpus.studies}
tuned: ${root:}/conf/tuned  # where the winners of tuning go
