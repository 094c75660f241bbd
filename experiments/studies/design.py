"""Which runs the paper's tables and figures need."""

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from omegaconf import DictConfig
from scipy.stats import qmc

from dcrfae import config
from studies.jobs import Job, Scope, Source

Settings = dict[str, Any]
Lines = dict[Any, list[Job]]  # a job a language, under a row's or a point's label

VARIANTS = {"CRFAE": "crfae", "DA": "da", "WL": "wl", "FL": "fl"}
BASELINES: dict[str, Settings] = {
    "left chain": {"model": "left_chain"},
    "right chain": {"model": "right_chain"},
    "rules": {"model": "rules"},
    "DMV": {"model": "dmv"},
    "DMV, Viterbi EM": {"model": "dmv", "em": "hard"},
    "DMV + WL": {"model": "dmv", "variant": "wl"},
    "neural DMV": {"model": "neural_dmv"},
    "Convex-MST": {"model": "convex_mst"},
}
RANGES = {  # searched evenly in the logarithm; they hold all of the authors' values
    "lr": (0.008, 0.2),
    "l1": (0.4, 4),
    "mu": (0.05, 1.2),
    "p": (0.1, 0.6),
    "prior.weight": (0.1, 3),
}
CHOICES: dict[str, tuple[Any, ...]] = {
    "model.start": ("counts", "uniform_root", "authors"),
    "model.start_passes": (5, 0),
}
FLAT_PRIOR = {"model.rules_scale": 0}  # the range of its weight is for this
PAPERS = {"lr": 0.1, "l1": 1.5, "mu": 1, "p": 0.3, "model.start": "authors"}
SHARED = {"model.templates": config.compose(preset="authors").model["templates"]}
# Where the paper leaves a choice: the settings or the reading, and the variants it is tried on
OPEN_POINTS: dict[str, tuple[Settings, tuple[str, ...]]] = {
    "as tuned": ({}, ("crfae", "fl", "wl")),
    "`regularizer=penalty`": ({"regularizer": "penalty"}, ("fl",)),
    "`model.smoothing=1`": ({"model.smoothing": 1}, ("crfae", "fl")),
    "`model.scale_at_parse=true`": ({"model.scale_at_parse": True}, ("fl",)),
    "`model.decoder_head=corrupted`": ({"model.decoder_head": "corrupted"}, ("wl",)),
    "templates that share weights": (SHARED, ("crfae", "fl")),
    "one draw of noise an epoch": ({"reading": "one_draw"}, ("fl",)),
    "one mask over w a pass": ({"reading": "one_mask"}, ("fl",)),
    "eqs. 18-19, then a penalty": ({"reading": "penalty_in_m_step"}, ("fl",)),
}
_READING = ("format", "encoding", "data.hold_out")
_LONGER: Settings = {"data.max_length": 15}
SCREENING_SEED = 100  # so that no table reuses the luck of the seeds that chose its settings


def defaults() -> Settings:
    settings = dict(config.flatten(asdict(config.compose())))
    return {key: settings[key] for key in (*RANGES, *CHOICES)}


@dataclass
class Design:
    corpus: DictConfig
    size: DictConfig
    tuned: dict[tuple[str, bool, str], Settings] = field(default_factory=dict)
    default: Settings = field(default_factory=defaults)

    def special(self, language: str, name: str) -> Any:
        """The language's own value, or else the corpus's."""
        own = self.corpus.special.get(language, {})
        return own[name] if name in own else self.corpus.get(name)

    def keys(self, language: str) -> Settings:
        """Those of `dcrfae.train` that say how its files and tags are read."""
        return {**self.corpus["keys"], **self.special(language, "keys")}

    def count(self, name: str) -> int:
        return min(int(self.corpus[name]), int(self.size.most))

    @cached_property
    def sources(self) -> list[Source]:
        return [
            Source(
                self.corpus.name,
                language,
                Path(self.special(language, "folder")) / language,
                self.keys(language).get("format"),
                self.keys(language).get("encoding", "utf-8"),
                self.keys(language).get("data.hold_out", 0),
                bool(self.special(language, "is_small")),
            )
            for language in self.corpus.languages
        ]

    def job(self, source: Source, has_prior: bool, scope: Scope, seeds: range, **keys: Any) -> Job:
        reading = keys.pop("reading", None)
        settings = {k: v for k, v in self.keys(source.language).items() if k not in _READING}
        if has_prior:
            settings["prior"] = self.special(source.language, "prior")
            settings |= {} if "model" in keys else FLAT_PRIOR
        settings |= {key: value for key, value in keys.items() if value != self.default.get(key)}
        settings |= dict(self.size.model_settings.get(keys.get("model", ""), {}))
        return Job(source, settings | dict(self.size.settings), seeds, scope, reading=reading)

    def line(self, has_prior: bool, scope: Scope, **keys: Any) -> list[Job]:
        seeds = range(self.size.seeds)
        return [self.job(source, has_prior, scope, seeds, **keys) for source in self.sources]

    def tuned_line(self, variant: str, prior: bool, scope: Scope, **keys: Any) -> list[Job]:
        seeds = range(self.count("table_seeds") if scope == "test" else self.size.seeds)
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

    def trials(self, variant: str, prior: bool) -> list[Settings]:
        """The defaults, the paper's values, then a Latin hypercube: the same for every variant."""
        trials: list[Settings] = [{}, PAPERS]
        cube = qmc.LatinHypercube(len(RANGES) + len(CHOICES), seed=0)
        for point in cube.random(self.count("trials") - len(trials)):
            shares = dict(zip([*RANGES, *CHOICES], point, strict=True))
            trial = {key: own[int(shares[key] * len(own))] for key, own in CHOICES.items()}
            for key, (low, high) in RANGES.items():
                trial[key] = float(f"{low * (high / low) ** shares[key]:.2g}")
            trials.append(trial)
        unused = {"crfae": {"mu", "p"}, "da": {"mu"}}.get(variant, set())
        unused |= set() if prior else {"prior.weight"}
        return [{k: v for k, v in trial.items() if k not in unused} for trial in trials]

    def tables(self, prior: bool) -> Lines:
        skipped = ["left chain", "right chain"] if prior else ["rules"]
        skipped += self.corpus.skipped
        lines = {n: self.line(prior, "test", **s) for n, s in BASELINES.items() if n not in skipped}
        lines |= {name: self.tuned_line(v, prior, "test") for name, v in VARIANTS.items()}
        if not prior:
            lines["supervised"] = self.line(False, "test", model="supervised")
        return lines

    def readings(self, prior: bool) -> Lines:
        """Without the prior, where corruption has the most to gain."""
        return {
            (name, variant): self.tuned_line(variant, prior, "short", **keys)
            for name, (keys, variants) in OPEN_POINTS.items()
            for variant in variants
            if not prior
        }

    def mu(self, prior: bool) -> Lines:
        """The μ of None is each language's tuned one."""
        return {
            (variant, mu): self.tuned_line(variant, prior, "short", **_given(mu=mu))
            for variant, values in (("wl", [0]), ("fl", self.size.mu))
            for mu in (None, *values)
        }

    def p(self, prior: bool) -> Lines:
        return {p: self.tuned_line("fl", prior, "short", p=p) for p in self.size.p}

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
