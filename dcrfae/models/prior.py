"""What is assumed of trees before any learning: a bonus for each arc."""

from itertools import chain

import torch
from torch import Tensor, nn

from dcrfae import config
from dcrfae.corpus.sentences import UNIVERSAL_TAGS
from dcrfae.errors import InputError, unknown
from dcrfae.models.batch import Batch
from dcrfae.models.lookup import look_up
from dcrfae.tags.text import ROOT, TagSet

CLOSED = "CLOSED"  # names the classes that a tag scheme marks as leaves
_NAMES = UNIVERSAL_TAGS | {"ROOT", "CONJ", CLOSED}  # CONJ is a class of `tags=ud`
_RIGHT, _LEFT, _NO_ARC = range(3)  # where the child is
_FUNCTION_WORD = 5  # a leaf whose penalty is at least this


class Prior(nn.Module):
    symbols: Tensor  # [classes]: those that the settings treat alike share one
    bonus: Tensor  # [symbols, _RIGHT or _LEFT or _NO_ARC, symbols]
    sides: Tensor  # [classes]: the bonus for being a left child, and the cost of being a right one
    roles: Tensor  # [classes, 2]: whether each is a verb, and a conjunction

    def __init__(self, settings: config.Prior, tagset: TagSet) -> None:
        super().__init__()
        self.settings = settings
        matched = _matched(settings, tagset)
        kinds = {names: symbol for symbol, names in enumerate(dict.fromkeys(matched))}

        def among(names: list[str]) -> Tensor:
            return torch.tensor([not kind.isdisjoint(names) for kind in kinds]).float()

        words, bonus = 1 - among(["ROOT"]), torch.zeros(len(kinds), 3, len(kinds))
        for head, children in settings.rules.items():
            rule = among([head]).outer(among(children))[:, None] > 0
            bonus[:, :_NO_ARC].masked_fill_(rule, settings.weight)
        if settings.match == "prefix" and not bonus.any() and settings.weight:
            raise InputError(
                f"no rule of prior={settings.name} fits these tags; it needs tags=xpos"
            )
        for liked in settings.preferences:
            arcs = (among(liked.heads) if liked.heads else words).outer(among(liked.children))
            arcs *= tagset.orders[liked.order] if liked.order else 1
            bonus[:, _LEFT] += liked.left * arcs
            bonus[:, _RIGHT] += liked.right * arcs
        listed = ([settings.leaves[n] for n in kind if n in settings.leaves] for kind in kinds)
        costs = torch.tensor([max(own, default=0.0) for own in listed])
        bonus[:, :_NO_ARC] -= costs[:, None, None]
        is_function_word = costs >= _FUNCTION_WORD
        bonus[kinds[matched[ROOT]], _RIGHT] -= costs * is_function_word

        symbols = torch.tensor([kinds[names] for names in matched])
        roles = torch.tensor([[tag == "VERB", tag == "CCONJ"] for tag in tagset.universal])
        sides = torch.tensor(tagset.sides or [0.0] * len(tagset)) * settings.sides
        self.register_buffer("symbols", symbols)
        self.register_buffer("bonus", bonus * words)
        self.register_buffer("sides", sides * (is_function_word[symbols] & ~roles[:, 1]))
        self.register_buffer("roles", roles)
        self.idle = _idle(settings, frozenset().union(*matched), bool(self.sides.any()))
        self.reads_tags = bool(bonus.any())
        self.reads_places = any(
            (
                settings.sides,
                settings.length,
                settings.log_length,
                settings.punctuation,
                settings.coordination,
            )
        )

    def in_parsing(self, scores: Tensor, batch: Batch) -> Tensor:
        settings = self.settings
        return self.forward(scores, batch, settings.parse_scale) if settings.at_parse else scores

    def forward(self, scores: Tensor, batch: Batch, scale: float = 1) -> Tensor:
        """Add the bonus to `[batch, head, child]` scores, in the cells of arcs alone."""
        if not (self.reads_tags or self.reads_places):
            return scores
        position = torch.arange(batch.tags.shape[1], device=scores.device)
        offset = position - position[:, None]
        shapes = (offset < 0).long().masked_fill_((offset == 0) | (position == 0), _NO_ARC)
        symbols, runs = self.symbols[batch.tags], torch.zeros_like(batch.runs)
        bonus = look_up(self.bonus[None], runs, symbols, shapes, symbols)
        if self.reads_places:
            bonus[:, 1:, 1:] += self._between_words(batch, offset[1:, 1:])
        return scores.add(bonus, alpha=scale)

    def _between_words(self, batch: Batch, offset: Tensor) -> Tensor:
        """`offset` is the child's position less the head's."""
        settings, tags, distance = self.settings, batch.tags[:, 1:], offset.abs()
        is_verb, is_conjunction = self.roles[tags].unbind(-1)
        bonus = -offset.sign() * self.sides[tags][:, None]
        bonus -= settings.length * distance + settings.log_length * distance.clamp(min=1).log()
        if settings.punctuation:  # a clause is set off from its head, and so a verb goes free
            crosses = _differ(batch.pauses[:, 1:]) & ~is_verb[:, None]
            bonus -= settings.punctuation * crosses
        if settings.coordination:  # conjuncts are alike, and the first is the head
            crosses = _differ(is_conjunction.cumsum(1)) & ~is_conjunction[:, None]
            bonus += settings.coordination * crosses * torch.where(_differ(tags), -0.5, offset > 0)
        return bonus * (tags != ROOT)[:, None]


def _differ(values: Tensor) -> Tensor:
    return values[:, :, None] != values[:, None]


def _matched(settings: config.Prior, tagset: TagSet) -> list[frozenset[str]]:
    """For each class, the names in the settings that stand for it."""
    liked = (liked.heads + liked.children for liked in settings.preferences)
    names = {"ROOT", *settings.rules, *settings.leaves, *chain(*settings.rules.values(), *liked)}
    if settings.match == "universal":
        for name in names - _NAMES:
            raise unknown("tag in prior", name, _NAMES)
        pairs = zip(tagset.universal, tagset.names, strict=True)
        own = [{tag, name} if name == "CONJ" else {tag} for tag, name in pairs]
    else:
        own = [{max(filter(tag.startswith, {"", *names}), key=len)} for tag in tagset.names]
    own[ROOT] = {"ROOT"}
    leaves = tagset.leaves or [False] * len(own)
    return [
        frozenset(names & (tags | {CLOSED} if leaf else tags))
        for tags, leaf in zip(own, leaves, strict=True)
    ]


def _idle(settings: config.Prior, present: frozenset[str], has_sides: bool) -> list[str]:
    """The keys that add nothing to any arc, for lack of a class with the tags that they name."""
    rules = {h: h in present and not present.isdisjoint(c) for h, c in settings.rules.items()}
    active = {
        **{f"rules.{head}": fits for head, fits in rules.items()},
        **{f"leaves.{name}": name in present for name in settings.leaves},
        "weight": any(rules.values()),
        "sides": has_sides or not settings.sides,
        "preferences": not settings.preferences
        or any(
            not present.isdisjoint(liked.children)
            and not (liked.heads and present.isdisjoint(liked.heads))
            for liked in settings.preferences
        ),
    }
    return [f"prior.{key}" for key, is_active in active.items() if not is_active]
