"""Says why most of a text lies in sentences too long to train on."""

import logging
from itertools import pairwise

import numpy as np

from dcrfae.core.arrays import Ints
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.tokeniser.rules import STOP
from dcrfae.tokeniser.running_text import NO_STOP

log = logging.getLogger(__name__)

_ORDINARY = 50  # words; in a text that is split well, most words lie in sentences no longer
_JUDGED = 200  # long sentences that are searched for the cause


def warn_of_long_sentences(corpus: Corpus, lengths: Ints, most: int) -> None:
    """`lengths` do not count punctuation, and `most` is `data.max_length`."""
    left_out = lengths[lengths > most].sum() / lengths.sum()
    if left_out <= 0.5:
        return
    found = f"{left_out:.0%} of the text lies in sentences too long to train on"
    if cause := likely_cause(corpus, lengths, most):
        log.warning(f"Warning: {found}, at data.max_length={most}; {cause}")
    else:
        log.info(f"{found}, as is usual at data.max_length={most}")


def likely_cause(corpus: Corpus, lengths: Ints, most: int) -> str | None:
    """Say why the sentences are so long, or return None if they are of ordinary length."""
    is_long = lengths > max(most, _ORDINARY)
    if 2 * lengths[is_long].sum() <= lengths.sum():
        return None
    sample = corpus.select(np.flatnonzero(is_long)[:_JUDGED])
    after_stops = [
        following
        for span in sample.spans()
        for word, following in pairwise(sample.forms[span])
        if STOP.match(word[-1:]) and following[:1].isalpha()
    ]
    if len(after_stops) < len(sample):
        return f"few sentence ends were found. With format=raw, {NO_STOP}"
    if 2 * sum(word[0].islower() for word in after_stops) > len(after_stops):
        return (
            "they have full stops before small letters, which end a sentence only with "
            "format=raw text.stops=."
        )
    return "each seems to hold several sentences, which format=raw splits"


def no_short_sentence(corpus: Corpus, lengths: Ints, most: int) -> InputError:
    cause = likely_cause(corpus, lengths, most)
    return InputError(
        f"the training set is empty: {corpus.sources[0]} has no sentences of 1 to "
        f"data.max_length={most} words, not counting punctuation" + (f"; {cause}" if cause else "")
    )
