"""A parser as a tokeniser and a list of steps: how it is trained, run and saved."""
