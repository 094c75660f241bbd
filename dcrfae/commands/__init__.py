"""The commands. Each has a module with a `main`, and only they run under Hydra."""
