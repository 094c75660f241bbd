"""Recognises the heads and relations with which other tools fill a sentence that has no tree."""

from typing import NamedTuple

from dcrfae.corpus.sentences import BLANK

FILLERS = frozenset(["dep", "root", "punct", BLANK])  # all that a parser without relations writes

_LEAST_CHAIN = 5  # words; a shorter chain may well be the right tree
# Treebanks have a few short sentences whose words really are `dep`, and scores must count them.
_LEAST_DEP_IN_GOLD = 4


class Judgement(NamedTuple):
    """A sentence's columns, with `_` for each placeholder."""

    heads: list[str]
    relations: list[str]
    finding: str | None = None  # what was set aside and why, for a message


def without_placeholders(
    heads: list[str], relations: list[str], is_gold: bool = False
) -> Judgement:
    """Judge one sentence. Gold trees may have several roots, as older treebanks do."""
    names, blanks = [relation.lower() for relation in relations], [BLANK] * len(heads)
    is_unlabelled, zeros = FILLERS.issuperset(names), heads.count("0")
    if zeros == len(heads) > 1 and not (is_gold and FILLERS.isdisjoint(names)):
        kept = [BLANK if name in FILLERS else r for name, r in zip(names, relations, strict=True)]
        return Judgement(blanks, kept, "the heads, since every word has head 0")
    if is_unlabelled and len(heads) >= _LEAST_CHAIN and heads == list(map(str, range(len(heads)))):
        finding = "the heads, since each word hangs from the one before it and has no relation"
        return Judgement(blanks, blanks, finding)
    pairs = list(zip(heads, names, strict=True))
    if is_unlabelled and _is_dep_throughout(pairs, is_gold):
        heads = ["0" if pair == (BLANK, "root") else pair[0] for pair in pairs]
        return Judgement(heads, blanks, "the relations, since they are 'dep' throughout")
    if zeros > 1 and names.count(BLANK) < len(names) and ("0", BLANK) in pairs:
        heads = [BLANK if pair == ("0", BLANK) else pair[0] for pair in pairs]
        return Judgement(
            heads, relations, "head 0 on words with no relation, since several have it"
        )
    return Judgement(heads, relations)


def _is_dep_throughout(pairs: list[tuple[str, str]], is_gold: bool) -> bool:
    """A single `dep` among relations that are still open is the user's choice."""
    count = sum(name == "dep" for _, name in pairs)
    is_open = any(name == BLANK and head != "0" for head, name in pairs)
    return count >= (_LEAST_DEP_IN_GOLD if is_gold else 2 if is_open else 1)
