"""Reads the file formats into sentences."""
