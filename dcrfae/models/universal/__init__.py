"""A labelled parser that starts from what other languages' treebanks teach."""
