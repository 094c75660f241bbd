"""Starts a network from the shipped weights or from a saved parser, which may be narrower."""

import math
from collections import Counter, defaultdict
from dataclasses import replace

import torch
from torch import Tensor

from dcrfae.core.errors import InputError
from dcrfae.core.tensors import Tensors
from dcrfae.corpus.relations import base, follows_ud
from dcrfae.steps.neural_parser.model import NeuralModel, Structure
from dcrfae.steps.neural_parser.network import Network

_UNTAUGHT = "spellings.", "vectors.", "parts."  # the layers that only the user's trees teach
_UNSEEN = 0.5  # sightings of a plain relation of which only subtypes were seen


def start_from(
    network: Network,
    names: list[str],
    tensors: Tensors,
    theirs: list[str],
    seen: Counter[str],
    glosses: int,
) -> None:
    """Copy all the layers that mean the same in any language.

    The network has the relations of `names`, and the tensors `theirs`. The user's are `seen`.
    Both have so many columns for `glosses`.
    """
    own, width = network.state_dict(), tensors["tags.weight"].shape[1]
    own["biaffine.bias"].zero_()  # or new units would add to the scores of arcs
    taught = {k: v for k, v in tensors.items() if not k.startswith(_UNTAUGHT)}
    taught |= _last_layer(tensors, theirs, names, seen)
    untaught = {k: v for k, v in own.items() if k.startswith(_UNTAUGHT)}
    network.load_state_dict({k: widened(v, own[k], width) for k, v in taught.items()} | untaught)
    if network.vectors and glosses:
        network.vectors.weight.data[:width, :glosses] = tensors["vectors.weight"][:, :glosses]


@torch.no_grad()
def start_from_saved(
    network: Network, model: NeuralModel, saved: NeuralModel, seen: Counter[str]
) -> None:
    """A pretrained encoder's components differ in each fit, so their weights start afresh."""
    ours, theirs = model.structure, saved.structure
    glosses = ours.glosses if ours.glosses == theirs.glosses else 0
    tensors = {name: t.cpu() for name, t in saved.networks[0].state_dict().items()}
    start_from(network, ours.relations.names, tensors, theirs.relations.names, seen, glosses)
    rows = [model.reader.places[entry] for entry in theirs.vocabulary]
    network.spellings.weight[rows, : theirs.width] = tensors["spellings.weight"][1:].to(
        model.device
    )
    is_alike = (ours.analyses, ours.vectors) == (theirs.analyses, theirs.vectors)
    if is_alike and network.parts and network.vectors:
        own = network.state_dict()
        for name in ("parts.weight", "parts.bias", "vectors.weight"):
            own[name].copy_(widened(tensors[name], own[name], theirs.width))
        network.vectors.weight[:, glosses : -network.parts.out_features] = 0


def extended(saved: Structure, new: Structure, has_relations: bool) -> Structure:
    """Make room for what the parser of `init=` knows, beside what the new annotation has."""
    if saved.reads_tagger != new.reads_tagger:
        kind, tags = ("predicts", "predicted") if saved.reads_tagger else ("reads", "upos")
        raise InputError(
            f"init= names a parser that {kind} tags, and this run differs; add tags={tags}"
        )
    relations = new.relations if has_relations else saved.relations
    if has_relations and follows_ud(saved.relations.names) == bool(relations.rules):
        relations = relations.joined_with(saved.relations)
    best_taught = min(new, saved, key=lambda structure: structure.decoder_weight)
    return replace(
        new,
        width=max(saved.width, new.width),
        lemmas=new.lemmas if saved.lemmas is None else saved.lemmas | (new.lemmas or {}),
        may_cross=saved.may_cross,
        vocabulary=sorted({*saved.vocabulary, *new.vocabulary}),
        relations=relations,
        decoder_weight=best_taught.decoder_weight,
        calibration=best_taught.calibration,
    )


def widened(narrow: Tensor, wide: Tensor, width: int) -> Tensor:
    """Put a tensor of a network of this `width` into that of a wider one, in its first units.

    Those get no input from the new units, so the wider network starts by giving the same scores.
    """
    blocks = [
        size // width if size != larger and size % width == 0 else 1
        for size, larger in zip(narrow.shape, wide.shape, strict=True)
    ]
    places = [
        torch.arange(larger).view(count, -1)[:, : size // count].flatten()
        for count, size, larger in zip(blocks, narrow.shape, wide.shape, strict=True)
    ]
    result = wide.cpu().clone()
    if narrow.dim() == 1:
        result[places[0]] = narrow
    else:
        result[places[0]] = 0
        result[places[0][:, None], places[1]] = narrow
    return result


def _last_layer(
    tensors: Tensors, theirs: list[str], names: list[str], seen: Counter[str]
) -> Tensors:
    """Fit the layer for `theirs` to other relations. New subtypes share out their probability."""
    weight, bias = tensors["relations.weight"], tensors["relations.bias"]
    sources = {name: name if name in theirs else base(name) for name in names}
    counts, totals = {name: seen[name] or _UNSEEN for name in names}, defaultdict[str, float](float)
    for name, source in sources.items():
        totals[source] += counts[name]
    rows, biases = torch.zeros(len(names), weight.shape[1]), torch.zeros(len(names))
    for place, (name, source) in enumerate(sources.items()):
        if source in theirs:
            rows[place] = weight[theirs.index(source)]
            biases[place] = bias[theirs.index(source)] + math.log(counts[name] / totals[source])
    return {"relations.weight": rows, "relations.bias": biases}
