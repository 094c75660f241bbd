"""Whether a corpus has the heads that scoring and drawing need."""

import logging

from dcrfae.corpus.sentences import BLANK, Corpus
from dcrfae.errors import InputError

log = logging.getLogger(__name__)


def check_heads(corpus: Corpus) -> None:
    """Refuse a corpus with no head at all, and say how many there are if some are missing."""
    total, missing = len(corpus.heads), corpus.heads.count(BLANK)
    if not missing:
        return
    if missing == total:
        raise InputError(
            f"{corpus.place(0)}: the word has no head, nor has any other, so there are no trees"
        )
    log.warning(
        f"Warning: {total - missing:,} of {total:,} words have a known head, and only those are "
        f"used; the first without one is in {corpus.place(corpus.heads.index(BLANK))}"
    )
