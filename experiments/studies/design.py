"""Which runs the paper's tables and figures need."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from omegaconf import DictConfig
from scipy.stats import qmc

from dcrfae import config
from studies.jobs import Job, Scope, Source

Settings = dict[str, Any]
Lines = dict[Any, list[Job]]  # a job a language, under a row's or a point's label

VARIANTS = {"CRFAE": "crfae", "DA": "da", "WL": "wl", "FL": "fl"}
SCALED = "FL, φ scaled by 1−p"
BASELINES: dict[str, Settings] = {
    "left chain": {"model": "left_chain"},
    "right chain": {"model": "right_chain"},
    "rules": {"model": "rules"},
    "DMV": {"model": "dmv"},
    "DMV, Viterbi EM": {"model": "dmv", "em": "hard"},
    "DMV + DA": {"model": "dmv", "variant": "da"},
    "DMV + WL": {"model": "dmv", "variant": "wl"},
    "neural DMV": {"model": "neural_dmv"},
    "neural DMV + DA": {"model": "neural_dmv", "variant": "da"},
    "neural DMV + WL": {"model": "neural_dmv", "variant": "wl"},
    "Convex-MST": {"model": "convex_mst"},
}
RANGES = {  # searched evenly in the logarithm
    "lr": (0.02, 0.2),
    "l1": (0.5, 4),
    "mu": (0.05, 0.8),
    "p": (0.1, 0.5),
    "prior.weight": (0.5, 3),
}
OPEN_POINTS: dict[str, tuple[Settings, tuple[str, ...]]] = {  # a change, and whom it is tried on
    "as tuned": ({}, ("crfae", "fl", "wl")),
    "`model.decoder_head=corrupted`": ({"model.decoder_head": "corrupted"}, ("wl",)),
    "`model.start=uniform_root`": ({"model.start": "uniform_root"}, ("crfae", "fl")),
    "`model.start_passes=0`": ({"model.start_passes": 0}, ("crfae", "fl")),
    "`em=soft mu=0`": ({"em": "soft", "mu": 0}, ("crfae", "fl")),
    "`tags=upos`": ({"tags": "upos"}, ("crfae", "fl")),
    "`regularizer=penalty`": ({"regularizer": "penalty"}, ("fl",)),
}
_LONGER: Settings = {"data.max_length": 15}
TUNING_SEED = 100  # so that no table reuses the luck of the seeds that chose its settings


def defaults() -> Settings:
    settings = config.compose()
    return {key: vars(settings).get(key, settings.prior.weight) for key in RANGES}


@dataclass
class Design:
    corpus: DictConfig
    size: DictConfig
    tuned: dict[tuple[str, bool, str], Settings] = field(default_factory=dict)
    default: Settings = field(default_factory=defaults)

    @property
    def sources(self) -> list[Source]:
        corpus = self.corpus
        return [
            Source(corpus.name, name, Path(corpus.folder) / name, corpus.format, corpus.encoding)
            for name in corpus.languages
        ]

    def job(self, source: Source, prior: bool, scope: Scope, seeds: range, **keys: Any) -> Job:
        settings = {"tags": self.corpus.tags} | ({"prior": self.corpus.prior} if prior else {})
        settings |= {key: value for key, value in keys.items() if value != self.default.get(key)}
        settings |= dict(self.size.model_settings.get(keys.get("model", ""), {}))
        return Job(source, settings | dict(self.size.settings), seeds, scope)

    def line(self, prior: bool, scope: Scope, **keys: Any) -> list[Job]:
        seeds = range(self.size.seeds)
        return [self.job(source, prior, scope, seeds, **keys) for source in self.sources]

    def tuned_line(self, variant: str, prior: bool, scope: Scope, **keys: Any) -> list[Job]:
        seeds = range(self.size.table_seeds if scope == "test" else self.size.seeds)
        return [
            self.job(
                s,
                prior,
                scope,
                seeds,
                variant=variant,
                **self.tuned[s.language, prior, variant] | keys,
            )
            for s in self.sources
        ]

    def trials(self, variant: str, prior: bool) -> Iterator[Settings]:
        """The defaults, then a Latin hypercube: the same points for every variant."""
        unused = {"crfae": {"mu", "p"}, "da": {"mu"}}.get(variant, set())
        yield {}
        for point in qmc.LatinHypercube(len(RANGES), seed=0).random(self.size.trials - 1):
            yield {
                key: float(f"{low * (high / low) ** share:.2g}")
                for (key, (low, high)), share in zip(RANGES.items(), point, strict=True)
                if key not in unused and (prior or key != "prior.weight")
            }

    def tuning(self) -> Mapping[tuple[str, bool, str], list[tuple[Settings, Job]]]:
        seeds = range(TUNING_SEED, TUNING_SEED + self.size.seeds)
        return {
            (source.language, prior, variant): [
                (trial, self.job(source, prior, "short", seeds, variant=variant, **trial))
                for trial in self.trials(variant, prior)
            ]
            for source in self.sources
            for prior in (False, True)
            for variant in VARIANTS.values()
        }

    def tables(self, prior: bool) -> Lines:
        skipped = ("left chain", "right chain") if prior else ("rules",)
        lines = {n: self.line(prior, "test", **s) for n, s in BASELINES.items() if n not in skipped}
        lines |= {name: self.tuned_line(v, prior, "test") for name, v in VARIANTS.items()}
        lines[SCALED] = self.tuned_line("fl", prior, "test", **{"model.scale_at_parse": True})
        return (
            lines if prior else lines | {"supervised": self.line(False, "test", model="supervised")}
        )

    def regularizer(self, prior: bool) -> Lines:
        """At the defaults: the tuned settings were chosen under one of the signs."""
        choices: dict[str, Settings] = {
            "μ = 0": {"mu": 0},
            "paper, μ = 0.1": {"mu": 0.1},
            "paper, μ = 0.3": {"mu": 0.3},
            "penalty, μ = 0.1": {"mu": 0.1, "regularizer": "penalty"},
            "penalty, μ = 0.3": {"mu": 0.3, "regularizer": "penalty"},
        }
        return {
            (variant, name): self.line(prior, "short", variant=variant, **keys)
            for variant in ("wl", "fl")
            for name, keys in choices.items()
        }

    def open_points(self, prior: bool) -> Lines:
        """Without the prior, where corruption gains least."""
        return {
            (name, variant): self.tuned_line(variant, prior, "short", **keys)
            for name, (keys, variants) in OPEN_POINTS.items()
            for variant in variants
            if not prior
        }

    def mu(self, prior: bool) -> Lines:
        """The μ of None is each language's tuned one."""
        return {
            (variant, mu): self.tuned_line(variant, prior, "short", p=0.3, **_given(mu=mu))
            for variant, values in (("wl", [0]), ("fl", self.size.mu))
            for mu in (None, *values)
        }

    def p(self, prior: bool) -> Lines:
        return {
            (mu, p): self.tuned_line("fl", prior, "short", p=p, **_given(mu=mu))
            for mu in (None, 1)
            for p in self.size.p
        }

    def published(self, prior: bool) -> Lines:
        """Trained on sentences of at most 15 words, as the published systems were."""
        systems: dict[str, Settings] = {
            "neural DMV": {"model": "neural_dmv"},
            "neural DMV, `prior=leaves`": {"model": "neural_dmv", "prior": "leaves"},
        }
        if prior:
            systems = {"Convex-MST, `prior=ud`": {"model": "convex_mst"}}
        return {
            name: [
                replace(job, settings={**job.settings, **keys})
                for job in self.line(prior, "test", **_LONGER)
            ]
            for name, keys in systems.items()
        }

    def curves(self, prior: bool) -> Lines:
        return {name: self.tuned_line(VARIANTS[name], prior, "curves") for name in ("CRFAE", "FL")}


def _given(**keys: Any) -> Settings:
    return {key: value for key, value in keys.items() if value is not None}
