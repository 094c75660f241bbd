"""Respells a related language as the user's text is spelled, and measures how close the two are."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.words import shared_beginning

_TYPES = 5000  # the commonest words of each side
_LETTERS = 2  # the most on either side of a rule
_TRIED, _MOST_RULES = 150, 25
_GAIN = 0.004  # the least that a rule must add to the similarity
_RUN = 5  # letters that two words must share to count as kin, with their edges
_CLOSE = 0.06, 0.18  # the shares of such runs in unrelated languages, and in close ones

Rules = list[tuple[str, str]]


def rules_between(theirs: Corpus, ours: Corpus) -> Rules:
    """Find the substitutions of letters that make their words most like ours, such as hu → w.

    The candidates are those that turn most of their words into one of ours.
    """
    source, target = _words(theirs), _words(ours)
    wanted, rules = _profile(target), Rules()
    best = _similarity(_profile(source), wanted)
    for old, new in _candidates(source, target):
        changed = Counter[str]()
        for word, count in source.items():
            changed[word.replace(old, new)] += count
        if (
            len(rules) < _MOST_RULES
            and (own := _similarity(_profile(changed), wanted)) > best + _GAIN
        ):
            source, best = changed, own
            rules.append((old, new))
    return rules


def respelled(corpus: Corpus, rules: Rules) -> Corpus:
    """Apply the rules to the words, the lemmas and the multiword tokens."""
    if not rules:
        return corpus

    def spelled(form: str) -> str:
        own = _letters(form)
        for old, new in rules:
            own = own.replace(old, new)
        own = unicodedata.normalize("NFC", own).strip() or form
        return own.capitalize() if form[0].isupper() else own

    def with_token(line: str) -> str:
        number, form, *rest = line.split("\t")
        return "\t".join([number, spelled(form), *rest])

    for name in ("form", "lemma"):
        table = {cell: spelled(cell) for cell in set(corpus.column(name))}
        corpus = corpus.with_cells(name, list(map(table.__getitem__, corpus.column(name))))
    notes = [
        own.with_extras([(n, with_token(line)) for n, line in own.extras if line[:1].isdigit()])
        for own in corpus.notes
    ]
    return replace(corpus, notes=notes)


def closeness(theirs: Corpus, ours: Corpus) -> float:
    """Rate from 0 to 1 how much of our words' spelling their treebank has."""
    known, runs = _profile(_words(theirs), _RUN), _profile(_words(ours), _RUN)
    share = sum(n for run, n in runs.items() if run in known) / max(sum(runs.values()), 1)
    return float(np.interp(share, _CLOSE, [0, 1]))


def _letters(form: str) -> str:
    return unicodedata.normalize("NFD", form.lower())


def _words(corpus: Corpus) -> Counter[str]:
    counts = Counter(_letters(form) for form in corpus.forms if any(map(str.isalpha, form)))
    return Counter(dict(counts.most_common(_TYPES)))


def _profile(words: Counter[str], size: int = 4) -> dict[str, float]:
    """Count the runs of so many letters. A word weighs as the square root of its count."""
    runs = defaultdict[str, float](float)
    for word, count in words.items():
        padded, weight = f"<{word}>", count**0.5
        for start in range(len(padded) - size + 1):
            runs[padded[start : start + size]] += weight
    return runs


def _similarity(first: dict[str, float], second: dict[str, float]) -> float:
    """This is the Bhattacharyya coefficient of the two distributions."""
    shared = sum((count * second[run]) ** 0.5 for run, count in first.items() if run in second)
    return float(shared / max(sum(first.values()) * sum(second.values()), 1) ** 0.5)


def _candidates(source: Counter[str], target: Counter[str]) -> Rules:
    frames, votes = defaultdict[tuple[str, str], set[str]](set), Counter[tuple[str, str]]()
    for word in target:
        for frame, letters in _cuts(word):
            frames[frame].add(letters)
    for word in sorted(source.keys() - target.keys()):
        for frame, old in _cuts(word):
            votes.update((old, new) for new in sorted(frames.get(frame, ())) if old)
    # A rule such as hua → wa says no more than hu → w.
    plain = (pair for pair, n in votes.most_common(20 * _TRIED) if n > 1 and _is_plain(*pair))
    return list(plain)[:_TRIED]


def _is_plain(old: str, new: str) -> bool:
    shares_an_end = shared_beginning(old, new) or shared_beginning(old[::-1], new[::-1])
    return old != new and not (shares_an_end and len(old) == len(new))


def _cuts(word: str) -> Iterator[tuple[tuple[str, str], str]]:
    """Yield each way to take a few letters out of a word, and leave at least three."""
    for size in range(min(_LETTERS, len(word) - 3) + 1):
        for start in range(len(word) - size + 1):
            yield (word[:start], word[start + size :]), word[start : start + size]
