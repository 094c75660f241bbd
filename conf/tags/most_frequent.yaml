name: most_frequent
gold: upos
