name: union_all
gold: upos
