"""The relations of Universal Dependencies (UD), and how a user's own are told from slips."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cache, lru_cache, partial
from typing import Any

import yaml

from dcrfae.config import CONF
from dcrfae.core.arrays import Flags, each_distinct
from dcrfae.core.errors import warn_of_each
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.universal_tags import only_marks

log = logging.getLogger(__name__)

_ESTABLISHED = 3  # uses of a relation that UD lacks, from which on it is meant
_REPEATED_SLIP = 5  # uses up to which a near miss of a relation in use is still a slip
_OWN_SHARE = 0.03  # of the words; beyond it, several established relations make a scheme


@cache
def universal_dependencies() -> dict[str, Any]:
    rules: dict[str, Any] = yaml.safe_load((CONF / "relations/ud.yaml").read_bytes())
    return rules


def base(relation: str) -> str:
    """Return the relation without its subtype."""
    return relation.partition(":")[0]


def is_universal(relation: str) -> bool:
    return base(relation).lower() in (*universal_dependencies()["names"], "punct")


def in_ud_case(relations: Iterable[str]) -> list[str]:
    """Write UD's relations in small letters, and leave all others as they are."""
    relations = list(relations)
    table = {name: name.lower() if is_universal(name) else name for name in set(relations)}
    return [table[name] for name in relations]


def suitable_tags(relations: Sequence[str], tags: Sequence[str]) -> Flags:
    """Say which of the tags UD allows with each word's relation, as `[words, tags]`."""
    suits = each_distinct(partial(_suiting, tuple(tags)), relations)
    return suits.reshape(len(relations), len(tags)).astype(bool)


@lru_cache(1000)
def _suiting(tags: tuple[str, ...], relation: str) -> list[bool]:
    rules, name = universal_dependencies(), base(relation).lower()
    if name in rules["never_tags"]:
        return [tag not in rules["never_tags"][name] for tag in tags]
    only = (rules["only_tags"] | {"goeswith": ["X"]}).get(name, tags)
    return [tag in only for tag in tags]


def follows_ud(relations: Iterable[str]) -> bool:
    """Decide whether these relations of words, without punctuation, are in UD's scheme.

    They are not if most of them are foreign to UD, or if several foreign ones are in regular use.
    """
    counts = _counts(relations)
    typos = _typos(counts)
    foreign = [n for name, n in counts.items() if not is_universal(name) and name not in typos]
    established = [n for n in foreign if n >= _ESTABLISHED]
    if sum(foreign) > max(2, (counts.total() - counts["root"]) / 2):
        return False
    return len(established) < 2 or sum(established) <= _OWN_SHARE * counts.total()


def without_slips(annotated: Corpus) -> Corpus:
    """In annotation that follows UD, blank each mistyped relation and name its line."""
    pairs = zip(annotated.forms, annotated.relations, strict=True)
    if not follows_ud(relation for form, relation in pairs if not only_marks(form)):
        return annotated
    relations, counts = in_ud_case(annotated.relations), _counts(annotated.relations)
    slips = _typos(counts) | {name for name, n in counts.items() if n < _ESTABLISHED}
    slips = {name for name in slips if not is_universal(name)}
    findings = []
    for word, (relation, head) in enumerate(zip(relations, annotated.heads, strict=True)):
        if base(relation).lower() in slips:
            cause = "is no relation of UD"
        elif head == "0" and relation not in ("root", BLANK):
            cause = "stands on the root word"
        else:
            continue
        findings.append(f"{annotated.place(word)}: '{relation}' {cause}, and is set aside")
        relations[word] = BLANK
    warn_of_each(findings)
    for name in dict.fromkeys(relations):
        if name != BLANK and not is_universal(name):
            place = annotated.place(relations.index(name))
            log.warning(f"Warning: {place}: UD lacks '{name}', which is learned as one of your own")
    return replace(annotated, relations=relations)


def _counts(relations: Iterable[str]) -> Counter[str]:
    return Counter(base(name).lower() for name in relations if name != BLANK)


def _typos(counts: Counter[str]) -> set[str]:
    """Find the names that are no words, such as `???`, and near misses of a UD relation in use."""
    in_use = [name for name in counts if is_universal(name)]
    typos = set()
    for name in counts.keys() - in_use:
        near = get_close_matches(name, in_use, n=1, cutoff=0.8)
        if not any(map(str.isalnum, name)) or (
            near and counts[name] <= max(counts[near[0]], _REPEATED_SLIP)
        ):
            typos.add(name)
    return typos
