"""A parsed sentence, ready to draw, and its drawing in plain text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dcrfae.core.arrays import Ints
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK
from dcrfae.scoring.accuracy import Gold
from dcrfae.scoring.labels import without_subtype
from dcrfae.scoring.predicted import Predicted


@dataclass(frozen=True)
class Diagram:
    forms: list[str]
    tags: list[str]
    heads: list[int]  # a word whose head is UNKNOWN gets no arc
    scored: list[bool]  # none is without gold trees, nor one whose gold head is unknown
    missed: dict[int, int]  # the gold head of each word, counted from 1, that has a wrong one
    differs: frozenset[int] = frozenset()  # the words to which another system gives another head
    relations: Sequence[str] | None = None  # None if the system has none
    gold_relations: Sequence[str] | None = None

    def kind(self, word: int) -> str:
        """Choose how to draw the arc into a word.

        Errors and differences are never marked together.
        """
        if word in self.missed:
            return "wrong"
        if self.is_mislabelled(word):
            return "mislabelled"
        if any(self.scored):
            return "arc" if self.scored[word - 1] else "unscored"
        return "differs" if word in self.differs else "arc"

    def is_mislabelled(self, word: int) -> bool:
        """Say whether it has the gold head and another relation, subtypes aside."""
        if self.relations is None or not self.scored[word - 1] or word in self.missed:
            return False
        gold = self.gold_label(word)
        return bool(gold) and without_subtype(self.relations[word - 1]) != without_subtype(gold)

    def label(self, word: int) -> str:
        """Return the label of the arc into a word. The gold relation follows a wrong one."""
        own = _written(self.relations, word)
        return f"{own or BLANK} ({self.gold_label(word)})" if self.is_mislabelled(word) else own

    def gold_label(self, word: int) -> str:
        return _written(self.gold_relations, word)


def _written(relations: Sequence[str] | None, word: int) -> str:
    return "" if relations is None or relations[word - 1] == BLANK else relations[word - 1]


@dataclass(frozen=True)
class Shown:
    """A sentence as one system parses it, or as two do."""

    name: str
    system: Diagram
    baseline: Diagram | None = None

    def captioned(self) -> list[tuple[str, Diagram]]:
        if self.baseline is None:
            return [(self.name + _score(self.system), self.system)]
        sides = {"system": self.system, "baseline": self.baseline}
        return [(f"{self.name}, {side}{_score(tree)}", tree) for side, tree in sides.items()]


def _score(diagram: Diagram) -> str:
    scored = sum(diagram.scored)
    if not scored:
        return ""
    score = f": {scored - len(diagram.missed)} of {scored} right"
    wrong = sum(map(diagram.is_mislabelled, range(1, len(diagram.forms) + 1)))
    return f"{score}, {wrong} of them with a wrong relation" if wrong else score


def diagrams(corpus: Corpus, heads: Ints, gold: Gold | None) -> list[Diagram]:
    """The errors are those that scoring counts."""
    scored = np.zeros(len(heads), dtype=bool) if gold is None else gold.scored
    right = np.full(len(heads), -1)  # the gold head, as a rank among the scored words
    counted = scored.copy()
    if gold is not None:
        counted[scored] = gold.known
        right[scored] = np.where(gold.prune(heads) != gold.heads, gold.heads, -1)
    tags = [u if u != BLANK else x for u, x in zip(corpus.upos, corpus.xpos, strict=True)]
    result = []
    for span in corpus.spans():
        positions = [0, *(np.flatnonzero(scored[span]) + 1).tolist()]
        missed = {word: positions[rank] for word, rank in enumerate(right[span], 1) if rank >= 0}
        shown = heads[span].tolist(), counted[span].tolist()
        result.append(Diagram(corpus.forms[span], tags[span], *shown, missed))
    return result


def labelled_diagrams(
    corpus: Corpus, system: Predicted, gold: Gold | None, gold_has_relations: bool
) -> list[Diagram]:
    """Make diagrams with the gold relations, and any relations and tags of the system."""
    if system.tags is not None:
        pairs = zip(system.tags, corpus.upos, strict=True)
        corpus = replace(corpus, upos=[given if own == BLANK else own for own, given in pairs])
    right = gold.corpus.relations if gold and gold_has_relations else None
    return [
        replace(
            diagram,
            relations=None if system.relations is None else system.relations[span],
            gold_relations=None if right is None else right[span],
        )
        for diagram, span in zip(diagrams(corpus, system.heads, gold), corpus.spans(), strict=True)
    ]


def levels(arcs: list[tuple[int, int]]) -> list[int]:
    """Place each arc one level above the highest of the shorter arcs that it overlaps."""
    heights = np.zeros(max(map(max, arcs), default=0), dtype=int)  # over each gap between words
    result = [0] * len(arcs)
    for index in sorted(range(len(arcs)), key=lambda i: abs(arcs[i][0] - arcs[i][1])):
        gaps = slice(*sorted(arcs[index]))
        result[index] = heights[gaps] = int(heights[gaps].max()) + 1
    return result


def arc_levels(heads: dict[int, int]) -> dict[int, int]:
    """Return the level of the arc into each word; those from the root are the highest."""
    arcs = [(head, word) for word, head in heads.items() if head > 0]
    heights = {word: level for (_, word), level in zip(arcs, levels(arcs), strict=True)}
    return dict.fromkeys(heads, max(heights.values(), default=0) + 1) | heights


def as_text(diagram: Diagram) -> str:
    """Draw a word a line, with the arcs to their left. That suits any script, and needs no font."""
    arcs = [(head, child) for child, head in enumerate(diagram.heads, 1) if head > 0]
    heights = levels(arcs)
    width = 2 * max(heights, default=0) + 1
    rows = [[" "] * width for _ in diagram.heads]
    for (head, child), height in sorted(zip(arcs, heights, strict=True), key=lambda a: -a[1]):
        top, bottom, column = *sorted((head - 1, child - 1)), width - 2 * height - 1
        for row in rows[top + 1 : bottom]:
            row[column] = "│"
        for row, corner, joint in ((rows[top], "┌", "┬"), (rows[bottom], "└", "┴")):
            row[column] = {" ": corner, "─": joint, "┌": "├", "└": "├"}.get(row[column], "┼")
            row[column + 1 :] = [cell.replace(" ", "─") for cell in row[column + 1 :]]
        rows[child - 1][-1] = ">"
    names, tag_width = ["ROOT", *diagram.forms], max(map(len, diagram.tags))
    lines = []
    for word, (row, tag) in enumerate(zip(rows, diagram.tags, strict=True), 1):
        note = f"   ✗ gold head: {names[diagram.missed[word]]}" if word in diagram.missed else ""
        lines.append(f"{''.join(row)} {tag:<{tag_width}} {names[word]}{note}")
    return "\n".join(lines)
