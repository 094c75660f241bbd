"""How long a line and a sentence may be."""

from collections.abc import Iterable, Iterator

import numpy as np

from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import Sentence, refusal

# No setting lifts these. They are checked while reading, so they bound the memory of a sentence.
MOST_WORDS = 100_000
MOST_CHARACTERS = 4_000_000


def too_long(source: str, line: int, limit: int, unit: str, advice: str) -> InputError:
    return refusal(
        source,
        line,
        f"a sentence of more than {limit:,} {unit} is too long for any command and any "
        f"max_words; {advice}",
    )


def within(
    sentences: Iterable[Sentence], max_words: int, advice: str | None = None
) -> Iterator[Sentence]:
    """Yield the sentences, and refuse the first that is too long to parse."""
    for sentence in sentences:
        if len(sentence.rows) > max_words:
            raise refusal(
                sentence.source,
                sentence.lines[0],
                f"a sentence of {len(sentence.rows)} words, more than max_words={max_words}; "
                "split it, or raise that limit" + (f"; {advice}" if advice else ""),
            )
        yield sentence


def check_lengths(corpus: Corpus, max_words: int, advice: str | None = None) -> None:
    """Refuse a corpus that has a sentence too long to parse."""
    list(within(corpus.select(np.flatnonzero(corpus.lengths > max_words)[:1]), max_words, advice))
