# Settings of `python -m dcrfae.report`.
defaults:
  - command
  - _self_
  - override hydra/job_logging: stderr

input: ???
output: null
metric: null
overwrite: false
