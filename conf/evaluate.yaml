# Settings of `python -m dcrfae.evaluate`.
defaults:
  - command
  - reading
  - parsing
  - loading
  - _self_
  - override hydra/job_logging: stderr

gold: ???
system: ???
baseline: null
system_encoding: utf-8
punctuation: false
max_length: null
json: null
overwrite: false

tags:
  map: null
data:
  heads: content
