"""Which hyphens and apostrophes annotated sentences keep inside their words."""

from collections import Counter
from dataclasses import replace

from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.orthography import Orthography

_MARKS = "-\u2010\u2011\u05be'\u2018\u2019`\u00b4"


def following(orthography: Orthography, annotated: Corpus) -> Orthography:
    """With the marks that keep running text's words whole, as they are in the annotated sentences.

    A mark becomes a letter if it stands at a word's edge, as in `tz'i'`, over twice as often as
    alone. Else it becomes a joiner if it stands inside words, as in `xam-xam`, at least half as
    often as alone between two words, where the annotation may have cut a word at it.
    """
    inside, at_edge, alone, between = (Counter[str]() for _ in range(4))
    free = set(_MARKS) - set(orthography.letters + orthography.stops)
    for span, notes in zip(annotated.spans(), annotated.notes, strict=True):
        if notes.draft:  # its words may be the tokeniser's own guess
            continue
        forms = ["", *annotated.forms[span], ""]
        for before, form, after in zip(forms, forms[1:], forms[2:], strict=False):
            if form in free:
                alone[form] += 1
                between[form] += before[-1:].isalpha() and after[:1].isalpha()
            elif not free.isdisjoint(form) and any(map(str.isalpha, form)):
                inside.update(free & set(form.strip(_MARKS)))
                at_edge.update(free & {form[0], form[-1]})
    letters = {mark for mark in at_edge if at_edge[mark] > 2 * alone[mark]}
    joiners = {mark for mark in inside if 2 * inside[mark] >= between[mark]} - letters
    return replace(
        orthography,
        letters=orthography.letters + "".join(sorted(letters)),
        joiners="".join(sorted(joiners)),
    )
