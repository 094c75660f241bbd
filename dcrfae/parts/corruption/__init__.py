"""Corruptions of a model's input."""
