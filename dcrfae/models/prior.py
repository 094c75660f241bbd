"""Head rules: a bonus for the arcs that match one."""

import torch
from torch import Tensor, nn

from dcrfae import config
from dcrfae.corpus.sentences import UNIVERSAL_TAGS
from dcrfae.errors import InputError, unknown
from dcrfae.models.lookup import look_up, shapes_of
from dcrfae.tags.text import ROOT, TagSet


class Prior(nn.Module):
    symbols: Tensor  # [classes]: the symbol of the rules that each class falls under; 0 for none
    bonus: Tensor  # [symbols, symbols]

    def __init__(self, settings: config.Prior, tagset: TagSet) -> None:
        super().__init__()
        rules = [(head, child) for head, children in settings.rules.items() for child in children]
        names = ["", *sorted({"ROOT"}.union(*rules))]
        if settings.match == "universal":
            for name in set(names) - UNIVERSAL_TAGS - {"", "ROOT"}:
                raise unknown("tag in prior.rules", name, UNIVERSAL_TAGS)
            matched = [tag if tag in names else "" for tag in tagset.universal]
        else:
            matched = [max(filter(tag.startswith, names), key=len) for tag in tagset.names]
        matched[ROOT] = "ROOT"
        if settings.match == "prefix" and not any(set(rule) <= set(matched) for rule in rules):
            raise InputError(
                f"no rule of prior={settings.name} fits these tags; it needs tags=xpos"
            )
        bonus = torch.zeros(len(names), len(names))
        for head, child in rules:
            bonus[names.index(head), names.index(child)] = settings.weight
        self.register_buffer("symbols", torch.tensor([names.index(name) for name in matched]))
        self.register_buffer("bonus", bonus)
        self.is_empty, self.at_parse = not rules, settings.at_parse

    def in_parsing(self, scores: Tensor, tags: Tensor) -> Tensor:
        return self.forward(scores, tags) if self.at_parse else scores

    def forward(self, scores: Tensor, tags: Tensor) -> Tensor:
        """Add the bonus to `[batch, head, child]` scores."""
        if self.is_empty:
            return scores
        symbols = self.symbols[tags]
        runs, shapes = tags.new_zeros(len(tags)), shapes_of(tags.shape[1], None, tags.device)
        return scores + look_up(self.bonus[None, :, None], runs, symbols, shapes, symbols)
