"""Running text to sentences, by sentencex, and to words, by Unicode's word boundaries."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from dcrfae.corpus.sentences import MISC, Sentence

_ATTACHED = re.compile(r"[^\s.]{2}[.,;:?!।،؟](?!\S)|\S[。、]\S")
_DETACHED = re.compile(r"(?<!\S)[.,;:?!।،؟。、](?!\S)")


def looks_untokenised(lines: Iterable[str]) -> bool:
    text = "\n".join(lines)
    return len(_ATTACHED.findall(text)) > len(_DETACHED.findall(text))


def sentences(paragraph: list[tuple[int, str]], source: str) -> Iterator[Sentence]:
    import regex  # not before now, as most runs need neither
    import sentencex

    lines = [" ".join(line.split()) for _, line in paragraph]
    text, ends, place = " ".join(lines), list(accumulate(len(line) + 1 for line in lines)), 0
    for written in sentencex.segment("en", text):  # the language only selects abbreviations
        sentence = Sentence(source, extras=[(0, f"# text = {written.strip()}")])
        for piece in regex.split(r"(?V1w)\b", written):
            for word in piece.split():
                place = text.index(word, place) + len(word)
                sentence.add(paragraph[bisect_right(ends, place - 1)][0], word)
                if text[place : place + 1].strip():
                    sentence.rows[-1][MISC] = "SpaceAfter=No"
        if sentence.rows:
            yield sentence
