name: dutch
treebank: UD_Dutch-Alpino
