"""Joins a run's text and annotation into one corpus, and decides whether its tags are predicted."""

import logging
from dataclasses import replace

import numpy as np

from dcrfae import config
from dcrfae.core.errors import InputError
from dcrfae.corpus.annotated import checked, joined, with_arcs
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.filling import without_enhanced_graphs
from dcrfae.corpus.fingerprints import fingerprints
from dcrfae.corpus.function_heads import in_style
from dcrfae.corpus.given import TAG_COLUMNS, about_drafts, given_trees, without_guesses
from dcrfae.corpus.relations import without_slips
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.universal_tags import lacks_tag
from dcrfae.formats.reading import UNTAGGED
from dcrfae.steps import weights
from dcrfae.steps.base import TrainingData
from dcrfae.steps.glosses.presence import has_glosses, has_own_pos

log = logging.getLogger(__name__)


def gathered(
    text: Corpus, annotated: Corpus | None, settings: config.Train, reads_heads: bool
) -> tuple[TrainingData, config.Train]:
    """Erase guesses, placeholders and slips, and the text's heads unless a model `reads_heads`.

    The settings come back with `tags=auto` decided.
    """
    drafts = annotated and about_drafts(annotated)
    drafts = drafts or about_drafts(text, TAG_COLUMNS)
    if reads_heads:
        drafts, text = about_drafts(text), in_style(_with_own_trees(text), settings.data.heads)
    else:
        blanks = [BLANK] * len(text.forms)
        text = replace(text, heads=blanks, relations=blanks)
        text = without_enhanced_graphs(text)[0]
    if drafts:
        log.warning(f"Warning: left out {drafts}")
    text = without_guesses(text)
    is_universal, keys = settings.model["name"] == "universal", settings.tags
    if is_universal and keys.name in ("auto", "predicted") and not keys.map and has_own_pos(text):
        own = np.where(np.array(text.upos, object) == BLANK, text.xpos, BLANK).tolist()
        text = replace(text.without_tags(), xpos=own)
        settings = replace(settings, tags=replace(keys, name="predicted"))
    elif keys.name == "predicted":
        text = text.without_tags()
    given = None if annotated is None else without_slips(checked(annotated))
    if settings.data.heads != "content" and is_universal:
        raise InputError("data.heads=function does not suit model=universal, whose trees are UD's")
    given = given and in_style(given, settings.data.heads)
    if settings.tags.name == "auto":
        settings = replace(settings, tags=_decided(text, given, settings))
    if annotated is None or given is None:
        return TrainingData(text[:0], text), settings

    tags_count = settings.tags.name == "predicted"
    if len(given := given if tags_count else with_arcs(given)):
        return TrainingData(given, text).with_sentences(joined(given, text)), settings
    # Before the first correction, the annotated file has only drafts, or is the text itself.
    if len(text) and (drafts or set(fingerprints(annotated)) == set(fingerprints(text))):
        return TrainingData(text[:0], text), settings
    where = annotated.sources[0] if len(annotated) else "data.annotated"
    raise InputError(
        f"{where} has {'no tag, ' * tags_count}no head and no relation to learn from"
        + (", apart from its drafts" if drafts else "; plain text goes in data.train")
    )


def _with_own_trees(text: Corpus) -> Corpus:
    """Leave out the sentences that lose heads to guesses or placeholders."""
    own = given_trees(text, is_gold=True)
    is_lost = np.array(own.heads, object) != np.array(text.heads, object)
    return own.select(np.flatnonzero(own.count(is_lost) == 0)) if is_lost.any() else own


def _decided(text: Corpus, annotated: Corpus | None, settings: config.Train) -> config.Tags:
    """Go by the sentences that have no tree yet, since what is parsed later will be like them.

    If there are none, the parser is made for input with tags and for input without.
    """
    corpus, tags, has_only_trees = text, settings.tags, False
    if annotated and len(trees := with_arcs(annotated)):
        both = joined(trees, text)
        corpus, has_only_trees = both[len(trees) :] or text or both, len(both) == len(trees)
    tagged = (np.array([corpus.upos, corpus.xpos], object) != BLANK).any(0).sum()
    untagged = lacks_tag(corpus).sum()
    helps_a_tagger = tags.words or tags.text or tags.encoder
    if len(text):
        reads_tags = tagged >= max(untagged, 1) and not (helps_a_tagger and untagged)
    else:
        reads_tags = tagged > untagged and not helps_a_tagger and settings.format not in UNTAGGED
    # Glosses tell the parser more than tags alone do, but no more than tags with FEATS.
    needs_glosses = has_glosses(corpus) and set(corpus.feats) == {BLANK}
    if (has_only_trees or needs_glosses) and settings.model["name"] == "universal":
        has_tagger = weights.has_tagger(settings.model["weights"])
        if reads_tags and has_tagger and not settings.model["compact"]:
            return replace(tags, name="predicted", keep=True)
        reads_tags |= not has_tagger
    return replace(tags, name="upos" if reads_tags else "predicted")
