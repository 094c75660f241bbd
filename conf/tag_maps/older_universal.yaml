# Names from UD 1 and from the twelve-tag universal set that came before it.
CCONJ: [CONJ]
PART: [PRT]
PUNCT: ["."]
