"""How the finished sentences analyse each word, ready as soon as one is accepted."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from dcrfae.corpus.sentences import BLANK, LEMMA, NAMES, Sentence
from dcrfae.corpus.words import folded
from dcrfae.editing.state import FINISHED, given_part
from dcrfae.editing.treebank import Block

ANALYSIS = ("lemma", "upos", "xpos", "feats")

Analysis = tuple[str, ...]


class Memory:
    def __init__(self, language: str = "") -> None:
        self.language, self.finished = language, set[Block]()
        self.values = {name: Counter[str]() for name in ("xpos", "feats", "deprel")}
        self._analyses = defaultdict[str, Counter[Analysis]](Counter)
        self._recent: dict[str, tuple[Block, Analysis]] = {}
        self._learned: frozenset[str] = frozenset()

    def update(self, blocks: Iterable[Block]) -> None:
        """Count the sentences that have been finished since, and forget those that are gone."""
        finished = [block for block in blocks if block.state == FINISHED]
        for block in self.finished.difference(finished):
            self._count(block, -1)
        for block in finished:
            if block not in self.finished:
                self._count(block, 1)
        self.finished = set(finished)

    def set_learned(self, versions: Iterable[str]) -> None:
        """Note which sentences the parser has learned from."""
        self._learned = frozenset(versions)

    def analyses(self, form: str) -> list[Analysis]:
        """List the word's analyses, the commonest first."""
        counts = self._analyses.get(folded([form], self.language)[0], Counter())
        return [own for own, count in counts.most_common(8) if count > 0]

    def recent(self, form: str) -> Analysis | None:
        """Return an analysis that the parser has yet to learn, unless most go against it."""
        word = folded([form], self.language)[0]
        block, analysis = self._recent.get(word, (None, ()))
        if block is None or block not in self.finished or block.version in self._learned:
            return None
        counts = self._analyses[word]
        same_tag = sum(count for own, count in counts.items() if own[1] == analysis[1])
        return analysis if 2 * same_tag >= counts.total() else None

    def _count(self, block: Block, sign: int) -> None:
        for word, analysis in self._words(block.sentence):
            self._analyses[word][analysis] += sign
            if sign > 0:
                self._recent[word] = block, analysis
        for name, counts in self.values.items():
            for cell in block.sentence.column(name):
                counts[cell] += sign * (cell != BLANK)

    def _words(self, sentence: Sentence) -> Iterator[tuple[str, Analysis]]:
        rows = given_part(sentence)[0] if sentence.draft else sentence.rows
        end = NAMES.index(ANALYSIS[-1]) + 1
        words = folded(sentence.words, self.language)
        return zip(words, (tuple(row[LEMMA:end]) for row in rows), strict=True)
