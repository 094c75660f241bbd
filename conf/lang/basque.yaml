name: basque
treebank: UD_Basque-BDT
