"""`tags=file`: another tool's word classes."""

from collections import Counter, defaultdict

from dcrfae import config
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.words import folded
from dcrfae.formats.reading import lines_of
from dcrfae.word_classes.clustering import lexicon
from dcrfae.word_classes.schemes import Learned

_LEAST = 0.1  # of the tokens; with its columns swapped, a table still has a few numerals


class FromFile(lexicon.OneClassAWord):
    def fit(self, corpus: Corpus, universal: list[str], settings: config.Tags) -> Learned:
        if settings.file is None:
            raise InputError("tags=file needs tags.file=, a table of words and their classes")
        rows = _read(settings.file, settings.encoding)
        seen = Counter(corpus.types())
        classes, counts = dict[str, str](), Counter[str]()
        spellings = folded([word for word, _, _ in rows], corpus.orthography.language)
        # Of two spellings of a word, the commoner decides, and else the first.
        for word, (_, name, count) in sorted(
            zip(spellings, rows, strict=True), key=lambda r: -r[1][2]
        ):
            classes.setdefault(word, name)
            counts[word] += count or seen[word]
        if (share := sum(seen[word] for word in classes) / seen.total()) < _LEAST:
            raise InputError(
                f"{settings.file} has only {share:.0%} of the training text's words; "
                "its lines must be a word and then its class, or those of a paths file"
            )
        if settings.classes:
            classes = _cut(classes, counts, settings)
        return lexicon.learn(classes, counts)


def _read(path: str, encoding: str) -> list[tuple[str, str, int]]:
    """Word, class and count (0 if unknown), from `bits word count` or `word class [number]`."""
    lines = [(number, _cells(line)) for number, line in lines_of(path, encoding) if line.strip()]
    for number, cells in lines:
        if not 2 <= len(cells) <= 3:
            raise InputError(
                f"{path}, line {number}: {len(cells)} columns; write a word and its class"
            )
    if not lines:
        raise InputError(f"{path} is empty")
    if 2 * sum(_is_path(cells[0]) for _, cells in lines) <= len(lines):
        return [(cells[0], cells[1], 0) for _, cells in lines]
    for number, (bits, word, *count) in lines:
        if not (_is_path(bits) and word and all(map(str.isdecimal, count))):
            raise InputError(
                f"{path}, line {number}: a paths file has 0s and 1s, a word and a whole number"
            )
    return [(word, bits, sum(map(int, count))) for _, (bits, word, *count) in lines]


def _is_path(name: str) -> bool:
    return set(name) <= {"0", "1"}


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().split("\t" if "\t" in line.strip() else None)]


def _cut(paths: dict[str, str], counts: Counter[str], settings: config.Tags) -> dict[str, str]:
    """From the top down, split the branch with the most tokens until there are enough."""
    below = defaultdict[str, set[str]](set)
    tokens = Counter[str]()
    for word, path in paths.items():
        if not _is_path(path):
            raise InputError(f"tags.classes cuts a hierarchy, and {settings.file} has none")
        for depth in range(len(path)):
            below[path[:depth]].add(path[: depth + 1])
            tokens[path[:depth]] += counts[word]
    cut = {""}
    while len(cut) < settings.classes and (branches := sorted(cut & below.keys())):
        largest = max(branches, key=tokens.__getitem__)
        cut = cut - {largest} | below[largest]
    return {
        word: next((path[:n] for n in range(len(path)) if path[:n] in cut), path) or "0"
        for word, path in paths.items()
    }
