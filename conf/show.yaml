# Settings of `python -m dcrfae.show`.
defaults:
  - command
  - reading
  - parsing
  - loading
  - _self_
  - override hydra/job_logging: stderr

_model: null  # model= on the command line
input: null
gold: null
baseline: null
output: dcrfae.html
overwrite: false
sentences: 50
ids: null
pick: first
max_length: null

data:
  heads: content
