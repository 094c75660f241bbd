# What all commands share.
format: null
encoding: utf-8

hydra:
  run:
    dir: .
  output_subdir: null
  hydra_logging:
    handlers:
      console:
        stream: ext://sys.stderr
