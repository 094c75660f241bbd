"""Recognises sentences in a text by their hashes, however the text is cut into sentences and words.

A saved model lists entries of three forms, so they must not change: a sentence's fingerprint; the
start of one, from a `sent_id`; and `fingerprint:length:anchor`, where the anchor is a short hash of
the first characters, by which the sentence can be found in the middle of another.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b

import numpy as np

from dcrfae.core.arrays import Array, Flags, Ragged, offsets_of
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.words import visible

_IN_ID = 8  # characters of a fingerprint
_ID_END = re.compile(rf"-\d+-([0-9a-f]{{{_IN_ID}}})(?![0-9a-f]{{2}})")
_WIDTHS = 1, 2, 4, 8, 16  # an anchor covers the most of these characters that its sentence has
_DISTINCTIVE = 20  # characters; a shorter sentence may stand inside another by chance
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def made_up_id(file_name: str, number: int, tokens: Iterable[str]) -> str:
    """Name a sentence by its file, its place there and its characters."""
    return f"{file_name}-{number}-{_fingerprint(_characters(tokens))[:_IN_ID]}"


def fingerprints(corpus: Corpus) -> list[str]:
    """Hash each sentence's tokens, without the blanks between them."""
    return [_fingerprint(text) for text in _texts(corpus)]


def entries_for(corpus: Corpus) -> list[str]:
    """Return what `found_in` needs to recognise these sentences.

    A sentence's `# text` and `sent_id` may tell how it was spelled before it was corrected.
    """
    texts, entries = [text for text in _texts(corpus) if text], set[str]()
    for text in texts:
        anchor = _anchors(text[: _width(len(text))])[_width(len(text))][0]
        entries.add(f"{_fingerprint(text)}:{len(text)}:{anchor}")
    others = set(_of_words(corpus))
    for notes in corpus.notes:
        if notes.text:
            others.add(_fingerprint(_characters([notes.text])))
        if found := _ID_END.search(notes.sent_id or ""):
            entries.add(found[1])
    return sorted(entries | (others - set(map(_fingerprint, texts))))


def found_in(corpus: Corpus, entries: Sequence[str], wholly: bool = False) -> Flags:
    """Flag the sentences that the entries cover or, unless `wholly`, have a long passage of."""
    if not entries or not len(corpus):
        return np.zeros(len(corpus), bool)
    texts, known = list(_texts(corpus)), {entry.partition(":")[0] for entry in entries}
    is_listed = [
        bool(text) and not known.isdisjoint([own := _fingerprint(text), own[:_IN_ID], of_words])
        for text, of_words in zip(texts, _of_words(corpus), strict=True)
    ]
    sentences = Ragged(offsets_of([len(text) for text in texts]))
    is_covered, is_in_passage = np.zeros((2, sentences.offsets[-1]), bool)
    for start, length in _occurrences("".join(texts), entries):
        is_covered[start : start + length] = True
        is_in_passage[start : start + length] |= length >= _DISTINCTIVE and not wholly
    is_whole = (sentences.count(is_covered) == sentences.lengths) & (sentences.lengths > 0)
    return np.asarray(is_listed | is_whole | (sentences.count(is_in_passage) > 0))


def _occurrences(text: str, entries: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the start and the length of each passage that is one of the sentences."""
    lengths = {width: defaultdict[int, set[int]](set) for width in _WIDTHS}
    wanted = set()
    for fingerprint, *place in (entry.split(":") for entry in entries):
        if place:
            length, anchor = map(int, place)
            lengths[_width(length)][anchor].add(length)
            wanted.add(fingerprint)
    for width, anchors in _anchors(text).items():
        for start in np.flatnonzero(np.isin(anchors, list(lengths[width]))).tolist():
            for length in lengths[width][int(anchors[start])]:
                if _fingerprint(text[start : start + length]) in wanted:
                    yield start, length


def _anchors(text: str) -> dict[int, Array]:
    """For each width, hash the run of so many characters from each place in the text to 24 bits."""
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")
    hashes, anchors = codes.astype(np.uint64) * _MULTIPLIER, {}
    for width in _WIDTHS:
        anchors[width] = (hashes >> np.uint64(40)).astype(np.int32)
        halves = hashes[:-width], hashes[width:]
        hashes = (
            (halves[0] ^ (halves[0] >> np.uint64(29))) * _MULTIPLIER + halves[1]
        ) * _MULTIPLIER
    return anchors


def _width(length: int) -> int:
    return max(width for width in _WIDTHS if width <= length)


def _texts(corpus: Corpus) -> Iterator[str]:
    """A treebank that comes without its words has empty texts."""
    for span, notes in zip(corpus.spans(), corpus.notes, strict=True):
        forms = corpus.forms[span]
        yield "" if set(forms) == {BLANK} else _characters(notes.tokens(forms))


def _of_words(corpus: Corpus) -> Iterator[str]:
    """The words of a multiword token may not spell it."""
    for span in corpus.spans():
        yield _fingerprint(
            unicodedata.normalize("NFC", "".join("".join(corpus.forms[span]).split()))
        )


def _characters(tokens: Iterable[str]) -> str:
    return unicodedata.normalize("NFC", visible("".join("".join(tokens).split())))


def _fingerprint(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
