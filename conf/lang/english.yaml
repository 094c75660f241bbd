name: english
treebank: UD_English-EWT
