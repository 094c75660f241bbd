# Settings of `python -m dcrfae.accept`.
defaults:
  - command
  - _self_
  - override hydra/job_logging: stderr
  - override hydra/help: accept

input: ???
encoding: utf-8
