name: native
gold: xpos  # the column: upos is the fourth, and xpos the fifth
letters: 0  # how many of a tag's first characters count; 0 is all
