"""Sentences: reading, holding, writing and finding them."""
