"""Parsed sentences as CoNLL-U."""

from collections.abc import Iterable

from dcrfae.corpus.sentences import BLANK, HEAD, MISC, Sentence


def to_conllu(
    sentences: Iterable[Sentence], heads: Iterable[int], punctuation: Iterable[bool]
) -> str:
    """The sentences as they were read, but for HEAD, DEPREL and DEPS. The others go by word."""
    words = zip(heads, punctuation, strict=True)
    blocks = []
    for sentence in sentences:
        lines = []
        for row, (head, is_punctuation) in zip(sentence.rows, words, strict=False):
            relation = "root" if head == 0 else "punct" if is_punctuation else "dep"
            lines.append("\t".join((*row[:HEAD], str(head), relation, BLANK, row[MISC])))
        blocks.append(_block(sentence, lines))
    return "".join(blocks)


def as_read(sentences: Iterable[Sentence]) -> str:
    return "".join(_block(s, ["\t".join(row) for row in s.rows]) for s in sentences)


def _block(sentence: Sentence, lines: list[str]) -> str:
    for position, line in reversed(sentence.extras):
        lines.insert(position, line)
    return "\n".join(lines) + "\n\n"


def set_misc(row: list[str], name: str, value: str) -> None:
    """Add an attribute to MISC, in place of any of that name."""
    others = [part for part in row[MISC].split("|") if part.partition("=")[0] not in (name, BLANK)]
    row[MISC] = "|".join([*others, f"{name}={value}"])
