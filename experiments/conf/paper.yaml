# Settings of experiments/paper.py.
defaults:
  - common
  - corpus: function-head
  - size: full
  - _self_

studies: ${corpus.studies}
tuned: ${root:}/conf/tuned  # where the winners of tuning go
