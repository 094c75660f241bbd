name: czech
treebank: UD_Czech-FicTree
