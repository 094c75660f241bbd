"""Correcting a treebank, with a parser that learns from each sentence that is accepted."""
