"""The figures of a system that splits the gold text into sentences and words in its own way."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
import yaml

from dcrfae.config.folder import CONF
from dcrfae.core.arrays import Array, Flags, Ints
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.given import without_guesses
from dcrfae.corpus.heads import UNKNOWN, prune, read_heads
from dcrfae.corpus.relations import in_ud_case, universal_dependencies
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.universal_tags import UniversalMap
from dcrfae.scoring.accuracy import retrieval
from dcrfae.scoring.alignment import DifferentWords
from dcrfae.scoring.labels import by_relation, real_relations, real_tags, without_subtypes
from dcrfae.scoring.pairing import UNPAIRED, partners
from dcrfae.scoring.tokens import Tokenised

_ROOT, _NO_HEAD = -2, -3  # among indices of words, and apart from UNPAIRED
_QUOTED = 4  # tokens in a message


def check_same_text(gold: Tokenised, system: Tokenised, words: DifferentWords) -> None:
    """Refuse files whose characters differ. `words` is the first difference in their words."""
    if gold.text == system.text:
        return
    pairs = enumerate(zip(gold.text, system.text, strict=False))
    place = next((i for i, (a, b) in pairs if a != b), min(len(gold.text), len(system.text)))
    ours, theirs = gold.word_at(place), system.word_at(place)
    if ours <= words.gold_word or theirs <= words.system_word:  # tokenisation is not the cause
        raise words
    raise InputError(f"the texts differ: {_passage(gold, ours)}, but {_passage(system, theirs)}")


def _passage(side: Tokenised, word: int) -> str:
    if word == len(side.words):
        return f"{side.corpus.place(word - 1)} is the last word"
    tokens = [token for first, token in side.tokens.items() if first >= word][:_QUOTED]
    return f"{side.corpus.place(word)} has '{' '.join(tokens)}'"


def aligned_figures(
    gold: Tokenised, system: Tokenised, universal: UniversalMap, punctuation: bool
) -> dict[str, Any]:
    """`official` always counts punctuation, and all other figures do if `punctuation` is set."""
    partner = partners(gold.words, system.words)
    marks = universal.punctuation(gold.corpus)
    own_marks = np.where(partner == UNPAIRED, universal.punctuation(system.corpus), marks[partner])
    splitting = _splitting(gold, system)
    chosen = _Comparison(gold, system, partner, ~marks | punctuation, ~own_marks | punctuation)
    chosen.check_answered()
    aligned = splitting | chosen.figures()
    f1 = {name: row and row["f1"] for name, row in aligned.items()}
    known = int((chosen.scored & chosen.has_head).sum())
    return {
        "sentences": len(gold.corpus),
        "words": known,
        "unknown_heads": int(chosen.scored.sum()) - known,
        "max_length": None,
        "runs": 1,
        "all": f1["uas"],
        "las": f1["las"],
        "upos": f1["upos"],
        "by_relation": chosen.by_relation(),
        "std": None,
        "punctuation": punctuation,
        "aligned": aligned,
        "official": official_figures(gold, system),
    }


def official_figures(gold: Tokenised, system: Tokenised) -> dict[str, Any]:
    """Return those of the CoNLL 2018 scorer, which counts punctuation."""
    every = (np.ones(len(side.words), bool) for side in (gold, system))
    whole = _Comparison(gold, system, partners(gold.words, system.words), *every)
    return _splitting(gold, system) | whole.figures()


def _splitting(gold: Tokenised, system: Tokenised) -> dict[str, Any]:
    return {
        "sentences": _of_sets(system.sentence_spans(), gold.sentence_spans()),
        "tokens": _of_sets(system.token_spans(), gold.token_spans()),
    }


def _of_sets(found: set[Any], wanted: set[Any]) -> dict[str, float | None]:
    return retrieval(len(found & wanted), len(found), len(wanted))


class _Comparison:
    """Of the `scored` gold words with the system's `own_scored` ones.

    What gold leaves unknown is left out on both sides. For that, a system's word that has no
    partner goes by the gold word in which it starts.
    """

    def __init__(
        self, gold: Tokenised, system: Tokenised, partner: Ints, scored: Flags, own_scored: Flags
    ) -> None:
        self.gold, self.system = gold.corpus, system.corpus
        self.scored, self.own_scored = scored, own_scored
        self.is_paired = partner != UNPAIRED
        starts = np.array([gold.word_at(word.start) for word in system.words])
        self.nearest = np.where(self.is_paired, partner, np.minimum(starts, len(scored) - 1))

        self.heads, self.own_heads = (
            _governors(self.gold, scored),
            _governors(self.system, own_scored),
        )
        in_gold = np.where(self.own_heads >= 0, partner[self.own_heads.clip(0)], self.own_heads)
        self.is_attached = in_gold == self.heads[self.nearest]
        self.has_head = np.where(scored, self.heads != _NO_HEAD, read_heads(self.gold) != UNKNOWN)

        self.relations = without_subtypes(self.gold.relations)
        self.own_relations = without_subtypes(self.system.relations)
        self.is_labelled = all(real_relations(side.relations) for side in (self.gold, self.system))

    def check_answered(self) -> None:
        lacking = self.own_scored & (self.own_heads == _NO_HEAD) & self.has_head[self.nearest]
        if lacking.any():
            place = self.system.place(int(lacking.argmax()))
            raise InputError(f"{place}: the word has no head, but has one in the gold file")

    def figures(self) -> dict[str, Any]:
        given = without_guesses(self.gold, ["upos"]).upos
        tags, xpos, feats, lemmas = map(self._column, ("upos", "xpos", "feats", "lemma"))
        tags = tags[0], tags[1] & (np.array(given, object) != BLANK)
        is_tagged = all(map(real_tags, (given, self.system.upos)))
        is_labelled = self.is_attached & (self.own_relations == self.relations[self.nearest])
        ours, theirs = (np.array(in_ud_case(c.relations), object) for c in (self.system, self.gold))
        has_arc = self.has_head & (self.relations != BLANK)
        is_whole = is_labelled & tags[0] & feats[0] & self._has_function_words(tags[0] & feats[0])
        counted = {
            "words": self._counted(self.is_paired, np.ones_like(self.scored)),
            "upos": is_tagged and self._counted(*tags),
            "xpos": is_tagged and self._counted(*xpos),
            "ufeats": is_tagged and self._counted(*feats),
            "alltags": is_tagged
            and self._counted(*(np.all(each, 0) for each in zip(tags, xpos, feats, strict=True))),
            "lemmas": is_tagged and self._counted(*lemmas),
            "uas": self._counted(self.is_attached, self.has_head),
            "las": self.is_labelled and self._labelled(),
            "las_with_subtypes": self.is_labelled
            and self._counted(self.is_attached & (ours == theirs[self.nearest]), has_arc),
            "clas": self.is_labelled and self._of_content(is_labelled, has_arc),
            "mlas": self.is_labelled and self._of_content(is_whole, has_arc & tags[1] & feats[1]),
            "blex": self.is_labelled
            and self._of_content(is_labelled & lemmas[0], has_arc & lemmas[1]),
        }
        return {
            name: retrieval(*(int(words.sum()) for words in three)) if three else None
            for name, three in counted.items()
        }

    def by_relation(self) -> dict[str, Any] | None:
        if not self.is_labelled:
            return None
        correct, found, wanted = self._labelled()
        own = self.own_relations
        return by_relation(own[correct], own[found], self.relations[wanted])

    def _column(self, name: str) -> tuple[Flags, Flags]:
        """Flag the system's words that have the gold cell, and the gold cells that are no guess."""
        gold, own = (np.array(side.column(name), object) for side in (self.gold, self.system))
        is_known = gold == np.array(without_guesses(self.gold, [name]).column(name), object)
        if name == "feats":
            gold, own = (
                np.array(list(map(_universal_feats, side)), object) for side in (gold, own)
            )
        is_right = own == gold[self.nearest]
        return is_right | ((gold[self.nearest] == BLANK) & (name == "lemma")), is_known

    def _has_function_words(self, is_tagged_right: Flags) -> Flags:
        """Flag the system's words whose function words are the gold word's, with the same tags."""
        listed = _facts()["function_relations"]
        is_own = np.isin(self.own_relations, listed) & (self.own_heads >= 0)
        is_right = self.is_paired & self.is_attached & is_tagged_right
        is_right &= self.own_relations == self.relations[self.nearest]
        found, right = (
            np.bincount(self.own_heads[flags], minlength=len(flags))
            for flags in (is_own, is_own & is_right)
        )
        is_wanted = np.isin(self.relations, listed) & (self.heads >= 0)
        wanted = np.bincount(self.heads[is_wanted], minlength=len(is_wanted))
        return np.asarray((found == right) & (right == wanted[self.nearest]))

    def _of_content(self, is_right: Flags, is_known: Flags) -> tuple[Flags, Flags, Flags]:
        """Count only the words that have one of UD's relations of content words."""
        names = {*universal_dependencies()["names"]} - {*_facts()["function_relations"]}
        own, gold = (np.isin(side, list(names)) for side in (self.own_relations, self.relations))
        correct, found, wanted = self._counted(is_right, is_known)
        return correct & own, found & own, wanted & gold

    def _labelled(self) -> tuple[Flags, Flags, Flags]:
        is_right = self.is_attached & (self.own_relations == self.relations[self.nearest])
        return self._counted(is_right, self.has_head & (self.relations != BLANK))

    def _counted(self, is_right: Array, is_known: Array) -> tuple[Flags, Flags, Flags]:
        """Flag the system's correct words, all of its own that count, and the gold ones that do."""
        found = self.own_scored & is_known[self.nearest]
        return found & self.is_paired & is_right, found, self.scored & is_known


@cache
def _facts() -> dict[str, Any]:
    facts: dict[str, Any] = yaml.safe_load((CONF / "relations/scored.yaml").read_bytes())
    return facts


@lru_cache(maxsize=10_000)
def _universal_feats(feats: str) -> str:
    pairs = feats.split("|")
    return "|".join(sorted(p for p in pairs if p.partition("=")[0] in _facts()["features"]))


def _governors(corpus: Corpus, kept: Flags) -> Ints:
    """Return the index of each kept word's nearest kept ancestor, or _ROOT or _NO_HEAD."""
    words, heads = np.flatnonzero(kept), prune(read_heads(corpus), corpus, kept)
    counts = corpus.count(kept)
    first = np.repeat(np.cumsum(counts) - counts, counts)
    result = np.full(len(kept), _NO_HEAD)
    result[words] = np.select(
        [heads == UNKNOWN, heads == 0], [_NO_HEAD, _ROOT], words[first + (heads - 1).clip(0)]
    )
    return result
