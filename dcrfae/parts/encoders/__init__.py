"""Encoders: from a batch of sentences to the scores φ of its arcs."""

from collections.abc import Sequence

from dcrfae.core import registry
from dcrfae.parts.encoders.base import Encoder, EncoderSettings
from dcrfae.parts.encoders.own import OwnEncoder
from dcrfae.word_classes.text import Inventory


def make_encoder(
    name: str, settings: EncoderSettings, inventory: Inventory, seeds: Sequence[int]
) -> Encoder:
    kind = registry.find("encoder", name)
    if issubclass(kind, Encoder):
        encoder: Encoder = kind(settings, inventory, len(seeds))
        return encoder
    return OwnEncoder(kind, settings.encoder_options, inventory, seeds)
