"""The universal tagger, which predicts UPOS from the words and from what the user knows."""
