name: upos
