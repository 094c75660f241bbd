# Settings of `python -m dcrfae.train` and `dcrfae.fit`; docs/reference/keys.md explains them.
defaults:
  - command
  - reading
  - parsing
  - tagging
  - _self_
  - variant: fl
  - em: hard
  - prior: none
  - tags: upos
  - model: crf_autoencoder  # after the groups that a model may choose for
  - encoder: hashed
  - decoder: categorical
  - trees: auto
  - override hydra/job_logging: stderr

mu: 0.3
regularizer: paper
p: 0.3
p_feature: ${p}
p_word: ${p}
lr: 0.1
l1: 2.5
epochs: 20
seed: 0
seeds: 1
decode: best
stages: []
steps: []
step_options: {}
init: null
word_order: []
device: auto

prior:
  weight: 1.0
  at_parse: false
  parse_scale: 1.0
  preferences: []
  leaves: {}
  sides: 0
  length: 0
  log_length: 0
  punctuation: 0
  coordination: 0
  function_word: 5  # a leaf whose cost is at least this
  punctuation_free: [VERB]  # a clause is often set off from its head
  conjunctions: [CCONJ]
  unlike_conjuncts: -0.5  # their share of the bonus of coordination
  terms: {}

trees:
  projective: true

constraint:
  training: none
  parsing: none

preset: null
lang: null
data:
  train: null
  annotated: null
  related: null
  dev: null
  test: null
  heads: content
  max_length: 10
  hold_out: 0
  treebank: null
  url: https://github.com/UniversalDependencies/{treebank}/archive/refs/tags/r2.16.zip

out: runs/${now:%Y-%m-%d_%H-%M-%S_%f}
overwrite: false
resume: false

hydra:
  sweep:
    dir: ${out}
    subdir: ${hydra.job.num}_${hydra.job.override_dirname}
