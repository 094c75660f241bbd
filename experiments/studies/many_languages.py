"""The languages of the main test, its jobs, and the search for one setting that suits them all."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from dcrfae import config
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.function_heads import in_style
from dcrfae.corpus.universal_tags import UniversalMap
from dcrfae.pipeline.held_out import HeldOut
from dcrfae.pipeline.training import prepare
from dcrfae.pipeline.without_gold import figures_without_gold
from dcrfae.word_classes.schemes.fine import Fine
from studies.claims import Values
from studies.jobs import Job, Row, Scope, Source, load, required
from studies.plan import Plan

Keys = dict[str, Any]

STYLES = ("content", "function")
SYSTEMS: dict[str, Keys] = {
    "CRFAE": {"variant": "crfae"},
    "FL": {"variant": "fl"},
    "CRFAE on subtypes": {"variant": "crfae", "tags": "fine"},
    "WL": {"variant": "wl", "tags": "fine"},
}
_UNUSED = {"fl": (), "wl": ("model.scale_at_parse",), "crfae": ("mu", "p", "model.scale_at_parse")}
_TUNING_SEED = 100  # and on, so that no seed of the test has been tuned on


@dataclass(frozen=True)
class Language(Source):
    is_halved: bool = False

    @property
    def name(self) -> str:
        name = self.language.rpartition("_")[0] if self.corpus == "small" else self.language
        return name.replace("_", " ").title()


@cache
def split_of(language: Language, split: str) -> Corpus:
    """Where there is no dev file, the training sentences serve. Training never sees their heads."""
    if not language.is_halved:
        return (split == "dev" and load(language, split)) or required(
            language, "train" if split == "dev" else split
        )
    whole = required(language, "test")
    return whole[len(whole) // 2 :] if split == "test" else whole[: len(whole) // 2]


@cache
def _trees(language: Language, split: str, style: str) -> Corpus:
    corpus = split_of(language, split)
    if split == "dev":
        words = corpus.count(~UniversalMap.load(None).punctuation(corpus))
        corpus = corpus.select(np.flatnonzero(words <= 10))
    return in_style(corpus, style)


@cache
def has_subtypes(language: Language) -> bool:
    """Say whether `tags=fine` finds a feature that splits its nouns or verbs."""
    corpus = split_of(language, "train")
    learned = Fine().fit(corpus, corpus.upos, config.compose(tags="fine").tags)
    return any(learned["features"].values())


@dataclass(frozen=True, eq=False)
class StylesJob(Job):
    """Training reads no heads, so one parser is scored in both styles."""

    def perform(self, device: str) -> list[Row]:
        seeds = {"seed": self.seeds.start, "seeds": len(self.seeds)}
        settings = config.compose(**self.settings, **seeds, device=device)
        training = prepare(split_of(self.source, "train"), settings)
        last = list(training.trees.reports(quiet=True))[-1]
        rows: list[Row] = [{"seed": str(seed)} for seed in self.seeds]
        content, function = (
            HeldOut(_trees(self.source, self.scope, style), training.so_far()) for style in STYLES
        )
        for row, heads in zip(rows, content.heads(), strict=True):
            for prefix, part in (self.scope, content), (f"{self.scope}_function", function):
                for limit in ("le10", "all") if self.scope == "test" else ("le10",):
                    row[f"{prefix}_{limit}"] = f"{part.gold.accuracies(heads)[limit]:.2f}"
        if self.scope == "test":
            found = figures_without_gold(training, content.corpus)
            for row, own, objective in zip(rows, found, last["train/objective"], strict=True):
                row |= {name: f"{x:.4g}" for name, x in (own | {"objective": objective}).items()}
        return rows


@dataclass
class Languages:
    plan: Plan

    @cached_property
    def all(self) -> list[Language]:
        settings = self.plan.settings
        found = [
            Language(path.parent.name, path.name, path, is_halved=kind == "halved")
            for kind in ("whole", "halved")
            for path in (Path(settings["data"], name) for name in settings[kind])
        ]
        return sorted(found, key=lambda language: language.language)

    def of(self, split: str, keys: Mapping[str, Any] | None = None) -> list[Language]:
        """Every third language is tuned on, and gives `dev`. The others are judged on `test`."""
        own = [each for n, each in enumerate(self.all) if (n % 3 == 0) == (split == "dev")]
        return list(filter(has_subtypes, own)) if (keys or {}).get("tags") == "fine" else own

    def jobs(self, split: Scope, keys: Keys, seeds: int | None = None) -> list[Job]:
        first = _TUNING_SEED if split == "dev" else 0
        count = seeds or self.plan.settings["tuning_seeds" if split == "dev" else "test_seeds"]
        settings, own = keys | self.plan.size["settings"], range(first, first + count)
        return [StylesJob(language, settings, own, split) for language in self.of(split, keys)]

    def accuracy(self, jobs: list[Job], style: str, limit: str = "le10") -> Values:
        """Return `[languages, seeds]`."""
        column = f"{jobs[0].scope}{'_function' * (style == 'function')}_{limit}"
        return self.plan.ledger.values(jobs, column)

    @cached_property
    def tuned(self) -> dict[str, Keys]:
        return {name: self._search(name, keys) for name, keys in SYSTEMS.items()}

    def _search(self, name: str, best: Keys) -> Keys:
        """Change one key at a time from the defaults, and keep each change that gains on dev."""
        scores: dict[str, float] = {}

        def score(keys: Keys) -> float:
            jobs = self.jobs("dev", keys)
            if (key := jobs[0].key[2]) not in scores:
                self.plan.runner.run(f"{name}, trial {len(scores) + 1}", jobs)
                scores[key] = float(np.mean([self.accuracy(jobs, style) for style in STYLES]))
            return scores[key]

        search, settled = self.plan.settings["search"], None
        while best != settled:  # until a round over all keys changes nothing
            settled = best
            for key in (key for key in search if key not in _UNUSED[best["variant"]]):
                rest = {name: value for name, value in best.items() if name != key}
                for value in search[key]:  # the first is the default
                    if len(scores) == self.plan.settings["trials"]:
                        return best
                    best = max(
                        best, rest if value == search[key][0] else rest | {key: value}, key=score
                    )
        return best
