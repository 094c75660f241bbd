# Settings of `python -m dcrfae.serve`.
defaults:
  - command
  - parsing
  - loading
  - listening
  - _self_
  - override hydra/job_logging: stderr

_model: ???  # model= on the command line
name: null
draft: true
