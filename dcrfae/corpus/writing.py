"""Parsed sentences as CoNLL-U."""

from collections.abc import Sequence

from dcrfae.corpus.sentences import BLANK, HEAD, MISC, Sentence


def to_conllu(sentence: Sentence, heads: Sequence[int], punctuation: Sequence[bool]) -> str:
    """The sentence as it was read, but for HEAD, DEPREL and DEPS, with its closing blank line."""
    lines = []
    for row, head, is_punctuation in zip(sentence.rows, heads, punctuation, strict=True):
        relation = "root" if head == 0 else "punct" if is_punctuation else "dep"
        lines.append("\t".join((*row[:HEAD], str(head), relation, BLANK, row[MISC])))
    for position, line in reversed(sentence.extras):
        lines.insert(position, line)
    return "\n".join(lines) + "\n\n"
