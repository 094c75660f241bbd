# What all experiments share.
data: ${oc.env:DCRFAE_DATA,data}  # holds a folder a corpus
results: ${root:}/experiments/results/runs.csv
docs: ${root:}/docs
workers: null  # one a core
device: auto

hydra:
  run:
    dir: .
  sweep:
    dir: runs/experiments
  output_subdir: null
  job_logging:
    root:
      handlers: []
    handlers:
      file:
        delay: true
