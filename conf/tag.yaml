# Settings of `python -m dcrfae.tag`.
defaults:
  - command
  - reading
  - tagging
  - _self_
  - tags: clark
  - override hydra/job_logging: stderr
  - override hydra/help: tag

input: ???
_model: null  # model= on the command line
output: null
top: 8
