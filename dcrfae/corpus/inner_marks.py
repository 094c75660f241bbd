"""Which hyphens and apostrophes annotated sentences keep inside their words."""

from collections import Counter
from dataclasses import replace

from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.orthography import Orthography

_MARKS = "-\u2010\u2011\u05be'\u2018\u2019`\u00b4"
_IS_SURE = 2  # how many times as often a mark must be seen at a word's edge as alone


def following(orthography: Orthography, annotated: Corpus) -> Orthography:
    """With the marks that split running text as the annotated sentences are split.

    A mark that mostly stands at the edge of words, as in `tz'i'`, joins the letters. One that
    stands inside words, as in `xam-xam`, joins the joiners, so that alone it stays a word.
    """
    inside, at_edge, alone = Counter[str](), Counter[str](), Counter[str]()
    for form, count in Counter(annotated.forms).items():
        core = form.strip(_MARKS)
        for mark in set(form) & set(_MARKS) - set(orthography.letters + orthography.stops):
            if form == mark:
                alone[mark] += count
            elif any(map(str.isalpha, core)):
                inside[mark] += count * (mark in core)
                at_edge[mark] += count * (mark in (form[0], form[-1]))
    letters = [
        mark for mark in _MARKS if at_edge[mark] > _IS_SURE * alone[mark] and at_edge[mark] > 1
    ]
    joiners = [
        mark
        for mark in _MARKS
        if inside[mark] and _IS_SURE * inside[mark] >= alone[mark] and mark not in letters
    ]
    return replace(
        orthography, letters=orthography.letters + "".join(letters), joiners="".join(joiners)
    )
