name: danish
treebank: UD_Danish-DDT
