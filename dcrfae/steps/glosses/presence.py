"""Says whether a text has enough glosses, parts of speech or clitics to learn from."""

import numpy as np

from dcrfae.core.arrays import Flags, each_distinct
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.universal_tags import UniversalMap
from dcrfae.steps.glosses.meanings import Meanings, glosses_of

_ENOUGH = 0.02  # as a share of the words


def is_glossed(corpus: Corpus) -> Flags:
    return np.asarray(np.array(glosses_of(corpus), object) != BLANK)


def has_glosses(corpus: Corpus) -> bool:
    return bool(is_glossed(corpus).sum() > _ENOUGH * len(corpus.forms))


def has_clitics(corpus: Corpus) -> bool:
    """Field linguists write a clitic with `=` on the side of its host."""
    marked = [f for f in corpus.forms if "=" in (f[:1], f[-1:]) and any(map(str.isalpha, f))]
    return len(marked) > _ENOUGH * len(corpus.forms)


def has_own_pos(corpus: Corpus) -> bool:
    """Say whether the words with no UPOS have a linguist's own parts of speech, such as `vt`.

    Those only hint at a tag, unlike the tag sets of conf/tag_maps.
    """
    upos, xpos = (np.array(own, object) for own in (corpus.upos, corpus.xpos))
    is_own = (upos == BLANK) & (xpos != BLANK)
    if not is_own.any() or has_glosses(corpus) or corpus.notes[0].origin.is_interlinear:
        return bool(is_own.any())
    is_mapped = np.array(UniversalMap.load(None).tags(corpus), object)[is_own] != BLANK
    meanings = Meanings.shipped()
    is_known = each_distinct(lambda name: meanings.scores_of_pos(name).any(), xpos[is_own])
    return bool(is_mapped.mean() < 0.8 and is_known.mean() > 0.7)
