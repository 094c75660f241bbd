# Settings of `python -m dcrfae.show`.
defaults:
  - command
  - reading
  - parsing
  - _self_
  - override hydra/job_logging: stderr
  - override hydra/help: show

_model: null  # model= on the command line
input: null
gold: null
output: dcrfae.html
sentences: 50
