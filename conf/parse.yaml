# Settings of `python -m dcrfae.parse`.
defaults:
  - command
  - reading
  - parsing
  - _self_
  - trees: auto
  - override hydra/job_logging: stderr
  - override hydra/help: parse

_model: ???  # model= on the command line
input: ???
output: null
keep: false
confidence: false
decode: null  # as the model was trained
device: auto

trees:
  projective: null  # as the model was trained
