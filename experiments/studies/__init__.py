"""The parts of the accuracy experiments: what to run, running it, and writing it up."""
