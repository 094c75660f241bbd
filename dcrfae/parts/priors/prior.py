"""The sum of the prior's terms: a bonus for each arc."""

from collections.abc import Callable
from functools import lru_cache

import torch
from torch import Tensor, nn

from dcrfae import config
from dcrfae.core import registry
from dcrfae.core.fields import NUMBER
from dcrfae.parts.batch import Batch
from dcrfae.parts.lookup import look_up
from dcrfae.parts.priors.arc_terms import Coordination, Length, Punctuation, Sides
from dcrfae.parts.priors.kinds import NO_ARC, Kinds
from dcrfae.parts.priors.tag_terms import add_leaves, add_preferences, add_rules
from dcrfae.word_classes.text import Inventory

SAVED_PRIOR = {
    "name": str,
    "match": str,
    "rules": dict,
    "weight": NUMBER,
    "at_parse": bool,
    "parse_scale": NUMBER,
    "preferences": list,
    "leaves": dict,
    "sides": NUMBER,
    "length": NUMBER,
    "log_length": NUMBER,
    "punctuation": NUMBER,
    "coordination": NUMBER,
    "function_word": NUMBER,
    "punctuation_free": list,
    "conjunctions": list,
    "unlike_conjuncts": NUMBER,
    "terms": dict,
}


class Prior(nn.Module):
    """The terms that look only at an arc's two ends are summed beforehand, into one table."""

    kinds: Tensor  # [classes]
    table: Tensor  # [head's kind, RIGHT or LEFT or NO_ARC, child's kind]

    def __init__(self, settings: config.Prior, inventory: Inventory) -> None:
        super().__init__()
        self.settings, kinds = settings, Kinds(settings, inventory)
        table = torch.zeros(len(kinds.names), 3, len(kinds.names))
        self.unused = [  # the keys that add nothing, for lack of a class with the tags they name
            *add_rules(table, settings, kinds),
            *add_preferences(table, settings, kinds, inventory),
            *add_leaves(table, settings, kinds),
        ]
        self.register_buffer("kinds", kinds.of_classes)
        self.register_buffer("table", table * kinds.words)  # the padding is of the root's kind

        self.terms = nn.ModuleList()
        if (sides := Sides(settings, inventory, kinds)).as_left_child.any():
            self.terms.append(sides)
        elif settings.sides:
            self.unused.append("sides")
        if settings.length or settings.log_length:
            self.terms.append(Length(settings))
        if settings.punctuation:
            self.terms.append(Punctuation(settings, inventory))
        if settings.coordination:
            self.terms.append(Coordination(settings, inventory))
        for name, weight in settings.terms.items():
            self.terms.append(_Own(registry.find("prior_term", name)(inventory), weight))
        self.is_empty = not self.table.any() and not self.terms
        self.has_only_rules = not (
            self.is_empty or self.terms or settings.leaves or settings.preferences
        )

    def in_parsing(self, scores: Tensor, batch: Batch) -> Tensor:
        settings = self.settings
        return self.forward(scores, batch, settings.parse_scale) if settings.at_parse else scores

    def forward(self, scores: Tensor, batch: Batch, scale: float = 1) -> Tensor:
        """Add the bonus to `[batch, head, child]` scores."""
        if self.is_empty:
            return scores
        sides = _sides(batch.grid[1], scores.device)
        kinds, one_run = self.kinds[batch.classes], torch.zeros_like(batch.runs)
        bonus = look_up(self.table[None], one_run, kinds, sides, kinds)
        if self.terms:
            bonus += sum(term(batch) for term in self.terms)
        return scores.add(bonus, alpha=scale)


@lru_cache(maxsize=16)
def _sides(size: int, device: torch.device) -> Tensor:
    """Return RIGHT, LEFT or NO_ARC for each `[head, child]`."""
    position = torch.arange(size, device=device)
    offset = position - position[:, None]
    return (offset < 0).long().masked_fill_((offset == 0) | (position == 0), NO_ARC)


class _Own(nn.Module):
    """A user's term, which need not be a module."""

    def __init__(self, term: Callable[[Batch], Tensor], weight: float) -> None:
        super().__init__()
        self.term, self.weight = term, weight

    def forward(self, batch: Batch) -> Tensor:
        return self.weight * batch.checked_scores(self.term(batch), self.term).detach()
