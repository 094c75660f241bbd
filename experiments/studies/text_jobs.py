"""Jobs that train on samples of the poster's text. A job's seeds number its samples."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import filelock
import numpy as np

from dcrfae import config
from dcrfae.core.files import replacing
from dcrfae.corpus.corpus import Corpus
from dcrfae.pipeline.fit import fit
from dcrfae.scoring.figures import score
from dcrfae.word_classes.classifier import Classifier
from studies.jobs import Job, Row, required
from studies.more_text import further_text, respelled, sample


@dataclass(frozen=True, eq=False)
class TextJob(Job):
    words: int = 0
    scheme: str = "xpos"  # the value of `tags=` that gives the classes
    classes: int | None = None
    nltk_data: Path = Path()
    cache: Path = Path()  # keeps the tagged text and the classes, which several parsers share

    @property
    def key(self) -> tuple[str, str, str, str]:
        corpus, language, settings, scope = super().key
        own = f"words={self.words} scheme={self.scheme} classes={self.classes}"
        return corpus, language, f"{own} {settings}", scope

    def perform(self, device: str) -> list[Row]:
        rows = []
        for seed in self.seeds:
            name = f"{self.scheme}-{self.classes}-{self.words}-{seed}"
            corpora = self._cached(name, partial(self._classified, seed))
            parser, row = fit(corpora["train"], **self.settings, device=device), {"seed": str(seed)}
            for split in ("dev", "test") if self.scope == "test" else ("dev",):
                figures = score(required(self.source, split), parser.parse_corpus(corpora[split]))
                row[f"{split}_all"] = f"{figures['all']:.2f}"
            rows.append(row)
        return rows

    def _classified(self, seed: int) -> dict[str, Corpus]:
        """Draw the sample, and give it and the held-out sentences their classes as XPOS."""
        wsj = {split: respelled(required(self.source, split)) for split in ("train", "dev", "test")}
        further = self._cached("text", lambda: further_text(self.nltk_data, wsj["train"]))
        corpora = wsj | {"train": sample([wsj["train"], *further], self.words, seed)}
        if self.scheme == "xpos":
            return corpora
        keys: dict[str, Any] = {"gold": "xpos"} if self.scheme == "most_frequent" else {}
        keys |= {"classes": self.classes} if self.classes else {}
        tags = config.compose(tags={"name": self.scheme} | keys).tags
        classifier = Classifier.fit(corpora["train"], tags)
        return {split: _with_classes(corpus, classifier) for split, corpus in corpora.items()}

    def _cached(self, name: str, make: Callable[[], Any]) -> Any:
        path = self.cache / f"{name}.pickle"
        self.cache.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(path.with_suffix(".lock")):
            if not path.exists():
                with replacing(path) as stream:
                    pickle.dump(make(), stream)
        return pickle.loads(path.read_bytes())


def _with_classes(corpus: Corpus, classifier: Classifier) -> Corpus:
    """A class is written as a number, so that it is never taken for a Penn tag."""
    text, punctuation, _ = classifier.classify(corpus)
    cells = np.full(len(punctuation), ",", object)
    cells[~punctuation] = [f"class{number}" for number in text.classes.tolist()]
    return corpus.without_tags().with_columns(xpos=cells.tolist())
