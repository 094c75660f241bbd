"""The folders of runs and sweeps, with their checkpoints, curves and results."""
