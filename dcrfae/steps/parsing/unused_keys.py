"""Finds the keys that the user gave, and that cannot change what is learned."""

from collections.abc import Iterator, Sequence

from dcrfae import config
from dcrfae.core.errors import warn_of_no_effect
from dcrfae.steps.parsing.trainer import Trainer

_OF_HASHING = [
    "model.epsilon_in_root",
    "l1",
    "model.start_l1",
    "model.start_lr",
    "model.templates",
    "model.distance_bins",
    "model.hash_bits",
]
_OF_COUNTING = ["model.smoothing", "model.decoder_bins", "model.decoder_head", "model.valence"]
_OF_EPOCHS = ["em", "mu", "regularizer", "l1", "model.encoder_passes", "model.decoder_passes"]


def warn_of_unused_keys(
    settings: config.Train, trainer: Trainer, typed: Sequence[str], is_stage: bool
) -> None:
    # Asking for no regulariser, no noise or no prior is granted by any model.
    values = {"mu": settings.mu, "p": settings.p, "stages": settings.stages}
    values |= {"p_feature": settings.p_feature, "p_word": settings.p_word}
    values |= {"prior": settings.prior.name != "none", "epochs": settings.epochs}
    values["encoder"] = settings.encoder != "hashed"
    values["decoder"] = settings.decoder != "categorical"
    left = [key.removesuffix(".name") for key in typed]
    left = [key for key in left if values.get(key, True)]
    for keys, reason in _unused(settings, trainer, left, is_stage):
        unused = [key for key in left if key in keys]
        left = [key for key in left if key not in keys]
        warn_of_no_effect((f"stages: {key}" if is_stage else key for key in unused), reason)


def _unused(
    settings: config.Train, trainer: Trainer, typed: list[str], is_stage: bool
) -> Iterator[tuple[list[str], str]]:
    """Keys, and why they are unused. A key gets the first reason that lists it."""
    model, variant = trainer.model, settings.variant
    has_stages = bool(settings.stages) and trainer.reads("stages")
    # A stage may use these, and the prior and the seed serve parsing and noise as well.
    spared = {"prior", "seed", *["tags.endings"] * has_stages}
    unread = [key for key in typed if key not in spared and not trainer.reads(key)]
    yield unread, f"model={model.name} does not use it"
    yield from trainer.unused_keys()
    if settings.decoder != "categorical":
        yield _OF_COUNTING, "it is a setting of decoder=categorical"
    else:
        of_own = ("model.decoder_options", "model.decoder_steps", "model.decoder_lr")
        yield [key for key in typed if key.startswith(of_own)], "decoder=categorical"
    if settings.encoder != "hashed":
        yield _OF_HASHING, "it is a setting of encoder=hashed"
    else:
        yield [key for key in typed if key.startswith("model.encoder_options")], "encoder=hashed"
    if not trainer.reads("seed") and not variant.corruptions and not has_stages:
        yield ["seeds"], f"nothing in model={model.name} is random"
    if not trainer.reads("epochs"):
        yield ["data.max_length"], f"model={model.name} learns nothing"
        yield ["constraint.training"], f"model={model.name} learns nothing"
    elif not settings.epochs:
        yield _OF_EPOCHS, "epochs=0"
        if trainer.reads("l1"):  # the neural DMV's start has this rate too
            yield ["lr"], "epochs=0"
    if is_stage:
        yield ["decode", "trees"], "a stage hands on posteriors, found by the run's back end"
    elif not has_stages and not model.decoding.projective:
        yield ["trees"], "all back ends share one implementation of crossing arcs"
    elif not has_stages and model.has_valence and not trainer.uses_back_end:
        yield ["trees"], "all back ends share one implementation of valence"

    rates = variant.corruptions
    if not rates:
        yield ["p", "p_feature", "p_word"], f"variant={variant.name} corrupts nothing"
    elif all(f"p_{name}" in typed for name in rates):
        yield ["p"], f"{' and '.join(f'p_{name}' for name in rates)} takes its place"
    if not any(rates.values()):
        yield ["mu", "regularizer"], "nothing is corrupted"
    if not settings.mu:
        yield ["regularizer"], "mu=0"
    if rates.keys() <= {"feature", "word"}:
        if "feature" not in rates:
            yield ["p_feature", "model.scale_at_parse"], f"variant={variant.name} drops no features"
        if "word" not in rates:
            yield ["p_word", "model.decoder_head"], f"variant={variant.name} swaps no tags"
    if variant.corrupt_output:
        yield ["model.decoder_head"], f"variant={variant.name} corrupts heads and children alike"
    if settings.model.get("start_passes") == 0:
        yield ["model.start_lr", "model.start_l1"], "model.start_passes=0"
    if settings.epochs < 2:
        yield ["model.average"], f"epochs={settings.epochs}"
    yield from _unused_in_prior(settings, trainer, typed, has_stages)


def _unused_in_prior(
    settings: config.Train, trainer: Trainer, typed: list[str], has_stages: bool
) -> Iterator[tuple[list[str], str]]:
    model, prior = trainer.model, settings.prior
    of_prior = [key for key in typed if key.partition(".")[0] == "prior"]
    if not prior.at_parse:
        if not trainer.reads("prior") and not has_stages:
            keys = [key for key in of_prior if key != "prior.at_parse"]
            yield keys, f"model={model.name} uses the prior only with prior.at_parse=true"
        yield ["prior.parse_scale"], "prior.at_parse=false"
    if not prior.rules and prior.name not in prior.terms:
        yield ["prior.weight"], "the prior has no rules"
    unused = [f"prior.{key}" for key in model.prior.unused]
    if prior.rules and all(f"prior.rules.{head}" in unused for head in prior.rules):
        unused.append("prior.weight")
    yield unused, "no class has the tags that it is about"
    if model.prior.is_empty:
        yield ["prior"], "no class has the tags that it is about"
        yield ["prior.at_parse", "prior.parse_scale", "prior.match"], "the prior is empty"
    if not model.prior.has_only_rules:
        yield ["model.rules_scale"], "it is for a prior that has head rules and nothing else"
    if not prior.leaves:
        yield ["prior.function_word"], "the prior has no leaves"
    if not prior.punctuation:
        yield ["prior.punctuation_free"], "prior.punctuation=0"
    if not prior.coordination:
        yield ["prior.unlike_conjuncts"], "prior.coordination=0"
        if not prior.sides:
            yield ["prior.conjunctions"], "prior.coordination=0 and prior.sides=0"
