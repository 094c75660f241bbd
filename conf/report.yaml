# Settings of `python -m dcrfae.report`.
defaults:
  - command
  - _self_
  - override hydra/job_logging: stderr
  - override hydra/help: report

input: ???
output: null
metric: null
overwrite: false
