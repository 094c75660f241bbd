"""Finds the tiers of an ELAN file that hold speech, and under each its words and glosses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import combinations
from typing import NamedTuple

from dcrfae.formats.interlinear.tiers import Chosen, ambiguous, plain, usual_names

# A name with several of these, such as `morph-gls` or `phrase-segnum`, goes by the first here.
_ROLES = "other", "translation", "pos", "glosses", "id", "speaker", "morphemes", "words", "text"


class Annotation(NamedTuple):
    id: str
    value: str
    times: tuple[int, int] | None = None  # in milliseconds


@dataclass(eq=False)
class Tier:
    name: str
    kind: str  # its linguistic type
    participant: str
    language: str
    divides: bool  # whether it cuts up its parent's annotations
    parent: "Tier | None" = None
    children: list["Tier"] = field(default_factory=list)
    # Its annotations in order, by the id of the parent's that each belongs to, or else by "".
    annotations: dict[str, list[Annotation]] = field(default_factory=dict)
    role: str = ""

    @property
    def everything(self) -> list[Annotation]:
        return [own for group in self.annotations.values() for own in group]

    def below(self) -> Iterator["Tier"]:
        """Yield the tiers that depend on it, up to the first that divide."""
        for child in self.children:
            yield child
            if not child.divides:
                yield from child.below()

    def within(self, ancestor: "Tier", annotation: Annotation) -> list[Annotation]:
        """Return its annotations that belong to one of an ancestor's."""
        if self is ancestor or self.parent is None:
            return [annotation]
        parents = self.parent.within(ancestor, annotation)
        return [own for parent in parents for own in self.annotations.get(parent.id, [])]


def speech_tiers(tiers: list[Tier], chosen: Chosen, source: str) -> list[Tier]:
    """Give each tier its role, and return those whose annotations are the sentences."""
    names = [tier.name for tier in tiers]
    for tier in tiers:
        role = _role_by_name(tier.name.partition("@")[0], True) or _role_by_name(tier.kind, False)
        is_outvoted = role in chosen and not (role == "text" and tier.divides)
        tier.role = "other" if is_outvoted else role
    for role, pattern in chosen.items():
        matching = [tier for tier in tiers if _matches(tier, pattern)]
        if not matching:
            raise ambiguous(source, f"no tier is named '{pattern}'", "tier", names, role)
        for tier in matching:
            tier.role = role
    roots = [tier for tier in tiers if tier.parent is None and tier.everything]
    found = [own for root in roots for own in _highest(root)]
    if "text" in chosen:
        return [own for own in found if "text" in {t.role for t in (own, *own.below())}]
    unnamed = [tier for tier in roots if not tier.role and not any(_highest(tier))]
    divided = [tier for tier in unnamed if any(own.divides for own in tier.below())]
    found = found or divided or unnamed
    speakers = [tier.participant for tier in found]
    is_clear = found is not unnamed or len(set(speakers)) == len(speakers)
    if any(tier.everything for tier in tiers) and not (found and is_clear):
        raise ambiguous(source, "cannot tell which tiers have the text", "tier", names, "text")
    for first, second in combinations(found, 2):
        ours, theirs = ({own.times for own in tier.everything} - {None} for tier in (first, second))
        if first.participant == second.participant and 2 * len(ours & theirs) > len(ours):
            cause = f"both {first.name} and {second.name} seem to have the text"
            raise ambiguous(source, cause, "tier", names, "text")
    return found


def part_of(tier: Tier, *roles: str) -> Tier | None:
    """Find the tier that cuts up this one's annotations, by the first of the roles that any has."""
    parts = [own for own in tier.below() if own.divides and own.everything]
    return next((own for role in roles for own in parts if own.role == role), None)


def label_of(tier: Tier, role: str, or_unnamed: bool = False) -> Tier | None:
    """Find the tier that says this of each annotation of another. English comes first."""
    named = [own for own in tier.below() if own.role == role and own.everything]
    unnamed = [own for own in tier.below() if not own.role and not own.divides and own.everything]
    found = named or (unnamed if or_unnamed and len(unnamed) == 1 else [])
    return min(found, key=lambda own: not language_of(own).startswith("en"), default=None)


def language_of(tier: Tier) -> str:
    """FLEx ends a tier's name with its language."""
    found = re.search(r"-(?:gls|lit|note)-([\w-]+)", tier.name)
    return found[1] if found else tier.language


def _highest(tier: Tier) -> Iterator[Tier]:
    if tier.role in ("text", "id") and tier.everything:
        yield tier
    else:
        for child in tier.children:
            yield from _highest(child)


def _role_by_name(name: str, may_have_speaker: bool) -> str:
    """A single letter beside other words stands for a speaker, as in `W-Words`."""
    whole, usual = plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)), usual_names()
    words = [word.rstrip("0123456789") for word in whole.split("_")]
    if may_have_speaker and "phrase" in words and "gls" in words:
        return "translation"
    if "txt" in words or "segnum" in words:  # FLEx's names end in a language, which could be any
        words = words[: words.index("txt" if "txt" in words else "segnum") + 1]
    own = {whole, *(word for word in words if len(word) > 1 or len(words) == 1)}
    return next((role for role in _ROLES if own & set(usual[role])), "")


def _matches(tier: Tier, pattern: str) -> bool:
    names = tier.name, tier.name.partition("@")[0], tier.kind
    return any(name == pattern or fnmatchcase(name, pattern) for name in names)
