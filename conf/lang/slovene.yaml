name: slovene
treebank: UD_Slovenian-SSJ
