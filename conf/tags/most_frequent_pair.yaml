name: most_frequent_pair
gold: upos
