name: swedish
treebank: UD_Swedish-LinES
