"""Says in plain words where a tree breaks the rules of Universal Dependencies."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from dcrfae.corpus.relations import base, is_universal, universal_dependencies
from dcrfae.corpus.sentences import BLANK, Sentence
from dcrfae.steps.neural_parser.labelling import external_tag

_FEATURE = re.compile(
    r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9]*(,[A-Z0-9][A-Za-z0-9]*)*"
)
_RELATION = re.compile(r"[a-z]+(:[a-z]+)?")


class Breach(NamedTuple):
    word: int  # from 1
    message: str


def breaches(sentence: Sentence) -> list[Breach]:
    heads = [
        head if head is None or head <= len(sentence.rows) else None for head in sentence.heads
    ]
    names, relations = [f"‘{form}’" for form in sentence.words], list(map(base, sentence.relations))
    tags = list(map(external_tag, sentence.column("upos"), sentence.feats))
    found = [
        Breach(word + 1, message)
        for word in range(len(heads))
        for message in (
            *_of_cells(names[word], sentence.relations[word], sentence.feats[word]),
            *_of_tag(names[word], tags[word], relations[word]),
            *_of_arc(word, heads, names, tags, relations),
        )
    ]
    for group in universal_dependencies()["single"]:
        members = [
            n for n, r in enumerate(sentence.relations) if base(r) in group and ":outer" not in r
        ]
        for first, second in combinations(members, 2):
            if (head := heads[first]) and head == heads[second]:
                kind = "subject" if "nsubj" in group else "object"
                both = f"{names[first]} and {names[second]}"
                message = f"{names[head - 1]} has two {kind}s, {both}, and may have only one."
                found.append(Breach(second + 1, message))
    return sorted(found)


def _of_cells(name: str, relation: str, feats: str) -> Iterator[str]:
    if relation != BLANK and not (is_universal(relation) and _RELATION.fullmatch(relation)):
        yield f"{name} has the relation {relation}, which UD lacks. A subtype is like nmod:poss."
    for pair in feats.split("|") if feats != BLANK else ():
        if not _FEATURE.fullmatch(pair):
            yield f"{name} has {pair}, but both parts start with a capital, as in Case=Nom."


def _of_tag(name: str, tag: str, relation: str) -> Iterator[str]:
    rules = universal_dependencies()
    allowed = (rules["only_tags"] | {"punct": ["PUNCT"], "goeswith": ["X"]}).get(relation)
    if BLANK in (tag, relation):
        return
    if allowed and tag not in allowed:
        yield f"{name} is {tag}, but a word with the relation {relation} is {_either(allowed)}."
    elif tag in rules["never_tags"].get(relation, ()):
        yield f"{name} is {tag}, and so cannot have the relation {relation}."
    elif tag == "PUNCT" and relation not in ("punct", "root"):
        yield f"{name} is punctuation, so its relation is punct."


def _of_arc(
    word: int, heads: Sequence[int | None], names: list[str], tags: list[str], relations: list[str]
) -> Iterator[str]:
    rules, name, relation, head = (
        universal_dependencies(),
        names[word],
        relations[word],
        heads[word],
    )
    if head is None or relation == BLANK:
        return
    if (head == 0) != (relation == "root"):
        yield f"{name} is {'not ' * (head > 0)}the root, and the root alone has the relation root."
    if head == 0:
        if word != heads.index(0):
            yield f"{name} is a second root, and a sentence has only one."
        return
    above, theirs = names[head - 1], relations[head - 1]
    if relation in (*rules["after_head"], "goeswith") and head > word:
        yield f"{name} stands before its head, but {relation} goes from a word to a later one."
    if tags[head - 1] in rules["never_head_tags"].get(relation, ()):
        yield f"{above} is {tags[head - 1]}, and so cannot have a dependent that is {relation}."
    allowed = (rules["only_dependents"] | {"punct": [], "goeswith": []}).get(theirs)
    if allowed is not None and relation not in (*allowed, "punct", "goeswith"):
        yield f"{above} is {theirs}, and so cannot have {name} as {relation}."
    if (
        relation == "obl"
        and tags[head - 1] in rules["nominal_tags"]
        and theirs in rules["nominal_relations"]
    ):
        yield f"{above} is no predicate, so {name} is nmod and not obl."
    if relation == "punct" and any(
        _cross(word + 1, head, n, own) for n, own in enumerate(heads, 1) if own is not None
    ):
        yield f"The arc of {name} crosses another, which that of punctuation may not."


def _cross(word: int, head: int, other: int, other_head: int) -> bool:
    (a, b), (c, d) = sorted((word, head)), sorted((other, other_head))
    return a < c < b < d or c < a < d < b


def _either(tags: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(tags[:-1]), tags[-1]]))
