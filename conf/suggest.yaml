# Settings of `python -m dcrfae.suggest`.
defaults:
  - command
  - reading
  - parsing
  - loading
  - _self_
  - override hydra/job_logging: stderr

_model: ???  # model= on the command line
input: ???
output: null
overwrite: false
exclude: null
keep: true
draft: true
words: 300
pick: useful
seed: 0
confidence: false
