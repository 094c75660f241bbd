"""What a related language's treebank teaches the tagger."""
