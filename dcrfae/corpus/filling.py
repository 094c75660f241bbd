"""Puts a parser's guesses into a corpus, and takes out what belonged to the cells they replace."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

import numpy as np

from dcrfae.core.arrays import Array, Flags
from dcrfae.corpus import drafts
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK, is_empty_node

CONFIDENCE = re.compile(r"Confidence=[01](\.\d+)?")


def with_drafts(corpus: Corpus, guessed: Mapping[str, Flags]) -> Corpus:
    """Mark the guessed cells of the columns that have just been filled."""
    columns, notes = cache(corpus.column), []
    flags = {name: own.tolist() for name, own in guessed.items()}
    for span, own in zip(corpus.spans(), corpus.notes, strict=True):
        every = list(range(span.stop - span.start))
        words = {
            name: every if all(is_guess[span]) else [n for n in every if is_guess[span.start + n]]
            for name, is_guess in flags.items()
        }
        notes.append(drafts.marked(own, words, columns, span))
    return replace(corpus, notes=notes)


def without_drafts(corpus: Corpus) -> Corpus:
    """Make every cell the user's."""
    return replace(corpus, notes=list(map(drafts.accepted, corpus.notes)))


def with_confidence(corpus: Corpus, values: Array | None) -> Corpus:
    """Replace the confidences, which are about the heads that were written with them.

    A word whose value is NaN gets none.
    """
    misc = corpus.column("misc")
    if stale := {cell for cell in set(misc) if "Confidence=" in cell}:
        cleaned = {
            cell: "|".join(part for part in cell.split("|") if not CONFIDENCE.fullmatch(part))
            for cell in stale
        }
        corpus = corpus.with_cells("misc", [cleaned.get(cell, cell) or BLANK for cell in misc])
    if values is None:
        return corpus
    cells = np.array(corpus.column("misc.Confidence"), object)
    cells[~np.isnan(values)] = [f"{value:.4f}" for value in values[~np.isnan(values)].tolist()]
    return corpus.with_cells("misc.Confidence", cells.tolist())


def without_enhanced_graphs(corpus: Corpus) -> tuple[Corpus, int]:
    """Blank DEPS and drop the empty nodes, which exist only there. Also count who had any."""
    had_graph, notes = corpus.count(np.array(corpus.column("deps"), object) != BLANK) > 0, []
    for number, own in enumerate(corpus.notes):
        if b"\t" in own.packed:
            extras = [
                extra for extra in own.extras if not is_empty_node(extra[1], own.origin.columns)
            ]
            had_graph[number] |= len(extras) < len(own.extras)
            own = own.with_extras(extras)
        notes.append(own)
    if not had_graph.any():
        return corpus, 0
    blanked = corpus.with_cells("deps", [BLANK] * len(corpus.forms))
    return replace(blanked, notes=notes), int(had_graph.sum())
