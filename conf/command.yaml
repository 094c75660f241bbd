# What all commands share.
imports: []

hydra:
  run:
    dir: .
  output_subdir: null
  hydra_logging:
    handlers:
      console:
        stream: ext://sys.stderr
