"""What the page shows, as values that JSON can hold."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Any

from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.relations import base, universal_dependencies
from dcrfae.corpus.sentences import BLANK, NAMES, UNIVERSAL_TAGS, Sentence
from dcrfae.corpus.words import unaccented
from dcrfae.editing import state
from dcrfae.editing.editor import Editor, Outcome
from dcrfae.editing.guidelines import breaches
from dcrfae.editing.sentence import GLOSS, Editable
from dcrfae.editing.treebank import Block
from dcrfae.pipeline.alternatives import Alternatives, alternatives

Json = dict[str, Any]

SEARCHED = ("form", "lemma", "upos", "feats", "deprel")

_PAGE = 100  # sentences of a list
_VALUES = 300  # of a column, which are offered
_TRANSLATION = re.compile(r"translation|text[_\[](?!orig)\w+\]?")


def sentence_view(editor: Editor, outcome: Outcome) -> Json:
    treebank = editor.treebank
    place, block = treebank.places[outcome.key], treebank.find(outcome.key)
    sentence, words = Editable.of(block.sentence), []
    confidence, slips = outcome.confidence, editor.learner.slips.get(block.version, [])
    if confidence is None and any("head" in word.open for word in sentence.words):
        each = zip(_alternatives(editor, sentence), block.sentence.column("head"), strict=True)
        confidence = [dict(own.heads).get(head, 0) if own.heads else None for own, head in each]
    for number, (word, row) in enumerate(zip(sentence.words, block.sentence.rows, strict=True)):
        words.append(
            {
                "cells": dict(zip(NAMES, row, strict=True)) | {GLOSS: word[GLOSS]},
                "open": sorted(word.open),
                "confidence": confidence[number] if confidence and "head" in word.open else None,
                "morphemes": word["misc.MSeg"],
                "morphemeGlosses": word["misc.MGloss"],
            }
        )
    pairs = list(map(state.pair_of, sentence.comments))
    return _entry(editor, place) | {
        "version": block.version,
        "words": words,
        "tokens": [
            {"form": token["form"], "words": len(own), "hasSpace": token.has_space}
            for token, own in sentence.tokens()
        ],
        "translations": [value for key, value in pairs if _TRANSLATION.fullmatch(key)],
        "note": sentence.comment(state.NOTE),
        "before": [_entry(editor, own) for own in range(max(place - 1, 0), place)],
        "after": [
            _entry(editor, own) for own in range(place + 1, min(place + 2, len(treebank.keys)))
        ],
        "breaches": [own._asdict() for own in breaches(block.sentence)],
        "slips": [own._asdict() for own in slips],
        "undo": outcome.undo and outcome.undo._asdict(),
    }


def options(editor: Editor, key: str) -> list[Json]:
    """List the parser's likeliest values for each word, and the analyses that it has elsewhere."""
    sentence = Editable.of(editor.treebank.find(key).sentence)
    return [
        {
            "likely": dict(zip(("head", "deprel", "upos"), own, strict=True)),
            "analyses": editor.memory.analyses(word["form"]),
        }
        for word, own in zip(sentence.words, _alternatives(editor, sentence), strict=True)
    ]


def status(editor: Editor) -> Json:
    counts, learner = Counter(block.state for block in editor.treebank.blocks), editor.learner
    return {
        "name": editor.treebank.path.name,
        "counts": {name: counts[name] for name in state.STATES},
        "isLearning": learner.is_learning,
        "learnedFrom": len(editor.learned.versions),
        "error": learner.error,
    }


def values(editor: Editor) -> Json:
    """List what each column may hold, with the user's own commonest values first."""
    used = {
        name: [value for value, count in counts.most_common(_VALUES) if count > 0]
        for name, counts in editor.memory.values.items()
    }
    relations = [*used["deprel"], *universal_dependencies()["names"], "punct"]
    return used | {"upos": sorted(UNIVERSAL_TAGS), "deprel": list(dict.fromkeys(relations))}


def sentence_list(editor: Editor, query: str, column: str, wanted: str, start: int) -> Json:
    """Find the sentences in the `wanted` state in which one word has every term of the query."""
    terms, found = _plain(query).split(), []
    names = [column] if column in SEARCHED else SEARCHED
    matches = {name: _Matcher(name, terms) for name in names}
    for place, block in enumerate(editor.treebank.blocks):
        if wanted in ("", block.state):
            words = _matching(block.sentence, matches, terms) if terms else []
            found += [(place, words)] if words or not terms else []
    page = found[start : start + _PAGE]
    return {
        "total": len(found),
        "sentences": [_listed(editor, place) | {"marked": words} for place, words in page],
    }


def slip_list(editor: Editor) -> Json:
    """List the finished sentences that the parser doubts, with the surest doubts first."""
    editor.learner.look_for_slips()
    each = (editor.learner.slips.get(block.version, []) for block in editor.treebank.blocks)
    doubted = sorted(
        ((place, slips) for place, slips in enumerate(each) if slips),
        key=lambda pair: -max(own.confidence for own in pair[1]),
    )
    sentences = [
        _listed(editor, place)
        | {"marked": [own.word for own in slips], "slips": [own._asdict() for own in slips]}
        for place, slips in doubted[:_PAGE]
    ]
    is_checking = editor.learner.is_learning or editor.learner.is_checking
    return {"total": len(doubted), "sentences": sentences, "isChecking": is_checking}


def progress(editor: Editor) -> list[Json]:
    found = sorted(block.corrections for block in editor.memory.finished if block.corrections)
    return [own._asdict() for own in found]


def finished_text(editor: Editor) -> bytes:
    """Return the finished sentences as CoNLL-U, without the editor's comments."""
    blocks = (block for block in editor.treebank.blocks if block.state == state.FINISHED)
    return Corpus.of(map(_exported, blocks)).to_conllu().encode()


class _Matcher(dict[str, frozenset[str]]):
    """It remembers which terms each cell of a column has."""

    def __init__(self, name: str, terms: list[str]) -> None:
        self.name, self.terms = name, terms

    def __missing__(self, cell: str) -> frozenset[str]:
        plain = _plain(cell)
        parts = {plain, base(plain), *plain.split("|"), *re.split("[|=]", plain)} - {BLANK}
        is_text = self.name in ("form", "lemma")
        self[cell] = frozenset(
            term
            for term in self.terms
            if (term == plain if is_text else term in parts) or (is_text and _is_like(plain, term))
        )
        return self[cell]


def _is_like(text: str, term: str) -> bool:
    """A star at either end of a term stands for any letters."""
    core, starts, ends = term.strip("*"), term.startswith("*"), term.endswith("*")
    if not core or not (starts or ends):
        return False
    return (
        core in text
        if starts and ends
        else text.endswith(core)
        if starts
        else text.startswith(core)
    )


def _matching(sentence: Sentence, matches: dict[str, _Matcher], terms: list[str]) -> list[int]:
    columns = [(NAMES.index(name), own) for name, own in matches.items()]
    words = []
    for number, row in enumerate(sentence.rows, 1):
        found = [hit for place, own in columns if (hit := own[row[place]])]
        if found and frozenset().union(*found).issuperset(terms):
            words.append(number)
    return words


def _plain(text: str) -> str:
    return unaccented(text).casefold()


def _entry(editor: Editor, place: int) -> Json:
    block = editor.treebank.blocks[place]
    return {
        "key": editor.treebank.keys[place],
        "number": place + 1,
        "state": block.state,
        "text": block.text,
    }


def _listed(editor: Editor, place: int) -> Json:
    sentence = editor.treebank.blocks[place].sentence
    return _entry(editor, place) | {
        "forms": sentence.words,
        "note": state.comment(sentence, state.NOTE),
    }


def _alternatives(editor: Editor, sentence: Editable) -> list[Alternatives]:
    if len(sentence.words) <= editor.teacher.settings.max_words:
        given, whole = (Corpus.of([sentence.sentence(own)]) for own in (False, True))
        with suppress(InputError):  # as when another program has written a cycle
            return alternatives(editor.learned.parser, given, whole)
    return [Alternatives([], [], []) for _ in sentence.words]


def _exported(block: Block) -> Sentence:
    own = (state.CORRECTED, state.EDITING)
    extras = [extra for extra in block.sentence.extras if state.pair_of(extra[1])[0] not in own]
    return replace(block.sentence, extras=extras)
