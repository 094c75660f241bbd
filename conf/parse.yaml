# Settings of `python -m dcrfae.parse`.
defaults:
  - command
  - reading
  - parsing
  - loading
  - _self_
  - trees: auto
  - override hydra/job_logging: stderr

_model: ???  # model= on the command line
input: ???
output: null
overwrite: false
keep: false
draft: true
confidence: false
decode: null  # as the model was trained

trees:
  projective: null  # as the model was trained
