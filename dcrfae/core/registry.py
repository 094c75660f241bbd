"""The parts that settings and saved files name: ours, and those that a user has registered.

A file names a part by its name here, and never by an import path.
"""

import importlib
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from dcrfae.core.errors import InputError, first_line, unknown

# Each is `module.Class` within its kind's package, and is imported when it is first asked for.
_BUILT_IN = {
    "corruption": {"feature": "feature.FeatureCorruption", "word": "word.WordCorruption"},
    "decoder": {"categorical": "decoder.Decoder"},
    "encoder": {"hashed": "hashed.encoder.HashedEncoder"},
    "model": {
        "convex_mst": "induction.baselines.convex_mst.FrankWolfe",
        "crf_autoencoder": "induction.crf_autoencoder.trainer.AutoencoderTrainer",
        "dmv": "induction.baselines.dmv.DmvTrainer",
        "left_chain": "induction.baselines.fixed.LeftChainTrainer",
        "neural_dmv": "induction.baselines.neural_dmv.NeuralDmvTrainer",
        "right_chain": "induction.baselines.fixed.RightChainTrainer",
        "rules": "induction.baselines.fixed.RulesTrainer",
        "supervised": "induction.baselines.supervised.SupervisedTrainer",
        "universal": "neural_parser.trainer.NeuralTrainer",
        "viterbi_dmv": "induction.baselines.viterbi_dmv.ViterbiTrainer",
    },
    "prior_term": {},  # ours have keys of their own
    "step": {},  # the settings choose ours
    "tag_scheme": {
        "brown": "clustered.Brown",
        "clark": "clustered.Clark",
        "embedding": "embedding.Embedding",
        "file": "file.FromFile",
        "fine": "fine.Fine",
        "lexical_full": "lexical.Full",
        "lexical_none": "lexical.OneClass",
        "lexical_partial": "lexical.Partial",
        "most_frequent": "remapped.MostFrequent",
        "most_frequent_pair": "remapped.MostFrequentPair",
        "native": "gold.Native",
        "ud": "ud.Ud",
        "union_all": "remapped.UnionAll",
        "untagger": "untagger.Untagger",
        "upos": "gold.Upos",
        "xpos": "gold.Xpos",
    },
}
_PACKAGES = {
    "corruption": "dcrfae.parts.corruption",
    "encoder": "dcrfae.parts.encoders",
    "decoder": "dcrfae.parts.decoders",
    "model": "dcrfae.steps",
    "tag_scheme": "dcrfae.word_classes.schemes",
}
_SAVED_STEPS = {
    "dictionary.v1": "glosses.dictionary.Dictionary",
    "feats_from_labels.v1": "glosses.features.FeatsFromLabels",
    "glosses.v1": "glosses.step.Glosses",
    "induction.v1": "induction.step.Induction",
    "lemmatiser.v1": "morphology.lemmatiser.Lemmatiser",
    "morphology.v1": "morphology.step.Morphology",
    "neural_parser.v1": "neural_parser.step.NeuralParser",
    "own.v1": "own.OwnStep",
    "related_tags.v1": "related.step.RelatedTags",
    "tagger.v1": "tagger.step.TaggerStep",
    "truecaser.v1": "truecaser.Truecaser",
}
KINDS = tuple(_BUILT_IN)

_own: dict[str, dict[str, type]] = {kind: {} for kind in KINDS}


def add(kind: str, name: str, part: type) -> None:
    _own[kind][name] = part


def is_built_in(kind: str, name: str) -> bool:
    return name in _BUILT_IN[kind]


def own_names(kind: str) -> list[str]:
    return list(_own[kind])


def find(kind: str, name: str) -> Any:
    if name in _own[kind]:
        return _own[kind][name]
    if name not in _BUILT_IN[kind]:
        known = [*_BUILT_IN[kind], *filter(str.isidentifier, _own[kind])]
        raise InputError(
            f"{unknown(kind.replace('_', ' '), name, known)} (for a part of your own, import the "
            "module that registers it, as with imports=[my_module])"
        )
    return _imported(f"{_PACKAGES[kind]}.{_BUILT_IN[kind][name]}")


def saved_step(name: str) -> Any:
    """Find the class that opens a step of a saved parser."""
    if name not in _SAVED_STEPS:
        raise InputError(f"this dcrfae does not know its step '{name:.40}'; upgrade to a newer one")
    return _imported(f"dcrfae.steps.{_SAVED_STEPS[name]}")


def own_trainer() -> Any:
    """Find the trainer that makes a model of a user's module."""
    return _imported("dcrfae.steps.induction.own_model.OwnTrainer")


def _imported(path: str) -> Any:
    module, _, attribute = path.rpartition(".")
    return getattr(importlib.import_module(module), attribute)


def name_of(kind: str, part: type) -> str:
    """Return a part's registered name, or a stand-in such as `<MyEncoder>` that cannot be saved."""
    for name, known in _own[kind].items():
        if known is part and name.isidentifier():
            return name
    add(kind, f"<{part.__name__}>", part)
    return f"<{part.__name__}>"


def saved_name(kind: str, name: str) -> str:
    """The part may have been registered since it was given its name."""
    if name.isidentifier():
        return name
    part = find(kind, name)
    if not (name := name_of(kind, part)).isidentifier():
        raise InputError(
            f"only registered parts can be saved; first call "
            f'dcrfae.register("{kind}", "my_name", {part.__name__})'
        )
    return name


def import_modules(names: Iterable[str]) -> None:
    """Import what `imports=` names: modules, also of the current folder, or `.py` files."""
    for name in names:
        path = Path(name).expanduser()
        folder, module = (path.parent, path.stem) if path.suffix == ".py" else (Path(), name)
        if str(folder.resolve()) not in sys.path:
            sys.path.append(str(folder.resolve()))
        if not all(map(str.isidentifier, module.split("."))):
            raise InputError(f"imports=[{name}]: name a module, or a file that ends in .py")
        try:
            imported = importlib.import_module(module)
        except ImportError as error:
            raise InputError(f"imports=[{name}]: {first_line(error)}") from error
        if (
            path.suffix == ".py"
            and Path(getattr(imported, "__file__", None) or "").resolve() != path.resolve()
        ):
            raise InputError(
                f"imports=[{name}]: another module is called {module}; rename the file"
            )
