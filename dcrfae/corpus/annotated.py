"""The sentences of `data.annotated`: checked, and joined with the text."""

from dataclasses import replace

import numpy as np

from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.fingerprints import entries_for, fingerprints, found_in
from dcrfae.corpus.given import given_trees, without_guesses
from dcrfae.corpus.heads import given_heads
from dcrfae.corpus.placeholders import FILLERS
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.versions import merged


def checked(annotated: Corpus) -> Corpus:
    """Keep only what the user has given, once for each sentence, and refuse what no tree holds."""
    annotated = given_trees(without_guesses(annotated))
    heads, relations = given_heads(annotated), annotated.relations
    if FILLERS.issuperset(relation.lower() for relation in set(relations)):
        relations = [BLANK] * len(relations)
    written = [str(head) if head >= 0 else BLANK for head in heads.tolist()]
    return merged(with_anything(replace(annotated, heads=written, relations=relations)))


def with_anything(annotated: Corpus) -> Corpus:
    """Select the sentences that have a tag, a head or a relation."""
    return _with_any(
        annotated, annotated.heads, annotated.relations, annotated.upos, annotated.xpos
    )


def with_arcs(annotated: Corpus) -> Corpus:
    """Select the sentences that have a head or a relation."""
    return _with_any(annotated, annotated.heads, annotated.relations)


def _with_any(corpus: Corpus, *columns: list[str]) -> Corpus:
    return corpus.select(np.flatnonzero(corpus.count((np.array(columns, object) != BLANK).any(0))))


def joined(annotated: Corpus, text: Corpus) -> Corpus:
    """Return the annotated sentences, and then the others of the text.

    An annotated sentence that has no tags takes those that it has in the text. The text loses its
    own version of it, also if that is cut into other sentences or words.
    """
    numbers = {key: number for number, key in enumerate(fingerprints(text))}
    sentences = list(annotated)
    for place, (key, sentence) in enumerate(zip(fingerprints(annotated), sentences, strict=True)):
        is_there = key in numbers and set(sentence.words) != {BLANK}
        if is_there and (twin := text[numbers[key]]).words == sentence.words:
            sentences[place] = sentence.with_tags_of(twin)
    rest = text.select(np.flatnonzero(~found_in(text, entries_for(annotated), wholly=True)))
    return (Corpus.of(sentences) + rest).written_in(text.orthography)
