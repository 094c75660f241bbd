"""Prepares `data.related`, and takes it through the steps that come before the neural parser."""

import logging
from dataclasses import replace

import numpy as np

from dcrfae.core.errors import InputError
from dcrfae.corpus.annotated import checked, with_arcs
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.relations import base, follows_ud, without_slips
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.spacing import NO_SPACE
from dcrfae.steps.base import Related, Step
from dcrfae.steps.morphology.step import Morphology
from dcrfae.steps.related.spelling import closeness, respelled, rules_between

log = logging.getLogger(__name__)

_MOST_WORDS = 30_000  # that are learned from
_LONGEST = 60  # words of a sentence
_TEACHES_COLUMNS = 0.5  # the closeness from which it stands in for the user's own trees
_SHOWN = 8  # rules in a message


def related_to(text: Corpus, treebank: Corpus, annotated: Corpus) -> Related | None:
    """Respell the treebank, and give it only those subtypes of relations that the user has.

    Return None if the languages have too little in common.
    """
    name = treebank.sources[0] if len(treebank) else "data.related"
    trees = with_arcs(without_slips(checked(treebank))) if len(treebank) else treebank
    if not len(trees):
        raise InputError(f"{name} has no trees to learn from; data.related takes a treebank")
    trees = trees.select(np.flatnonzero(trees.lengths <= max(_LONGEST, trees.lengths.min())))
    trees = trees[:: -(-len(trees.forms) // _MOST_WORDS)].written_in(text.orthography)
    rules = rules_between(trees, text)
    trees = respelled(trees, rules)
    if not (share := closeness(trees, text)):
        log.warning(
            f"Warning: data.related has no effect, since the words of {name} have too little in "
            "common with those of the text; if its script is another, transliterate it"
        )
        return None
    shown = ", ".join(f"'{old}' as '{new}'" for old, new in rules[:_SHOWN])
    log.info(
        f"Learning from {name} at {share:.0%} of full weight" + f", reading {shown}" * bool(rules)
    )

    ours = set(annotated.relations) - {BLANK}
    if ours or share < _TEACHES_COLUMNS or not follows_ud(trees.relations):
        is_ud = follows_ud(annotated.relations) and follows_ud(trees.relations)
        relations = [r if r in ours else base(r) if is_ud else BLANK for r in trees.relations]
        trees = replace(trees, relations=relations)
    misc = [NO_SPACE if NO_SPACE in own else BLANK for own in trees.column("misc")]
    trees = trees.with_cells("xpos", [BLANK] * len(misc)).with_cells("misc", misc)
    return Related(trees, share)


def stands_in(related: Related | None, annotated: Corpus | None) -> bool:
    """Say whether it teaches tokens, lemmas and features too, as it does until there are trees."""
    return related is not None and not annotated and related.closeness >= _TEACHES_COLUMNS


def through(step: Step, related: Related | None) -> Related | None:
    """Let a step leave its arrays on the treebank, without showing it the treebank's columns."""
    if related is None:
        return None
    trees, blanks = related.trees, [BLANK] * len(related.trees.forms)
    output = step(replace(trees.without_tags(), heads=blanks, relations=blanks))
    feats = output.feats if isinstance(step, Morphology) else trees.feats
    return related._replace(trees=replace(trees, feats=feats, arrays=output.arrays))
