"""The files of models and checkpoints. Loading one runs none of its code."""
