"""The sentences of `data.annotated`: checked, and joined with the text."""

import hashlib
import unicodedata
from dataclasses import replace

import numpy as np

from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.heads import given_heads
from dcrfae.corpus.sentences import BLANK

_UNLABELLED = {"dep", "root", "punct", BLANK}  # all that a parser without relations writes


def fingerprints(corpus: Corpus) -> list[str]:
    """For each sentence, a hash of its characters, however they are cut into words.

    Saved models hold these: they must not change.
    """
    texts = ("".join("".join(corpus.forms[span]).split()) for span in corpus.spans())
    normal = (unicodedata.normalize("NFC", text).encode(errors="replace") for text in texts)
    return [hashlib.blake2b(text, digest_size=8).hexdigest() for text in normal]


def checked(annotated: Corpus, tags_count: bool = False) -> Corpus:
    """Those of the sentences of which anything is known."""
    heads, relations = given_heads(annotated), annotated.relations
    if set(relations) <= _UNLABELLED:
        relations = [BLANK] * len(relations)
    written = [str(head) if head >= 0 else BLANK for head in heads.tolist()]
    annotated = replace(annotated, heads=written, relations=relations)
    tags = [annotated.upos, annotated.xpos] if tags_count else []
    if not len(known := _with_any(annotated, written, relations, *tags)):
        where = annotated.sources[0] if len(annotated) else "data.annotated"
        raise InputError(
            f"{where} has {'no tag, ' * tags_count}no head and no relation to learn from; "
            "plain text goes in data.train"
        )
    return known


def with_arcs(annotated: Corpus) -> Corpus:
    """Of the `checked` sentences, those that have more than tags."""
    return _with_any(annotated, annotated.heads, annotated.relations)


def _with_any(corpus: Corpus, *columns: list[str]) -> Corpus:
    return corpus.select(np.flatnonzero(corpus.count((np.array(columns, object) != BLANK).any(0))))


def joined(annotated: Corpus, text: Corpus) -> Corpus:
    """The annotated sentences, then the others of the text, whose heads and relations are erased.

    An annotated sentence that has no tags takes those that it has in the text.
    """
    own, others = fingerprints(annotated), fingerprints(text)
    if set(text.forms) == {BLANK}:  # a treebank that comes without its words
        others = [""] * len(text)
    numbers, sentences = {key: number for number, key in enumerate(others)}, list(annotated)
    for place, (key, sentence) in enumerate(zip(own, sentences, strict=True)):
        if key in numbers and (twin := text[numbers[key]]).words == sentence.words:
            sentences[place] = sentence.with_tags_of(twin)
    taken = set(own)
    rest = text.select(np.flatnonzero([key not in taken for key in others]))
    blanks = [BLANK] * len(rest.forms)
    both = Corpus.of(sentences) + replace(rest, heads=blanks, relations=blanks)
    return both.written_in(text.orthography)
