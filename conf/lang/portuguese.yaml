name: portuguese
treebank: UD_Portuguese-Bosque
