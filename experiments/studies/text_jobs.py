"""Jobs whose classes are learned from further text. They run in turn, and share their classes."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from tqdm.auto import tqdm

from dcrfae import config
from dcrfae.core.files import write_text
from dcrfae.corpus.universal_tags import only_marks
from dcrfae.formats.reading import read
from dcrfae.pipeline.held_out import HeldOut
from dcrfae.pipeline.training import prepare
from dcrfae.word_classes.schemes import Learned
from dcrfae.word_classes.schemes.clustered import Clark
from dcrfae.word_classes.schemes.untagger import Untagger
from studies.jobs import Job, Row, load
from studies.ledger import Ledger
from studies.more_text import first_tokens

_SHORT = 15  # the most words of a further sentence that the parser may read


@dataclass(frozen=True, eq=False)
class TextJob(Job):
    further: int = 0  # tokens of Reuters and Brown
    parser_reads: bool = False  # whether the short sentences among them join `data.train`

    @property
    def key(self) -> tuple[str, str, str, str]:
        corpus, language, settings, scope = super().key
        settings += f" further={self.further}" + " parser_reads=True" * self.parser_reads
        return corpus, language, settings, scope


def run_text_jobs(jobs: Iterable[TextJob], nltk_data: Path, ledger: Ledger) -> None:
    """Those that the ledger lacks. They must agree in their source and in `tags.classes`."""
    left = {job.key: job for job in jobs if job not in ledger}
    in_order = sorted(left.values(), key=lambda job: job.further)
    for further, group in groupby(in_order, lambda job: job.further):
        with TemporaryDirectory() as folder, _classes_learned_once():
            files = _write(first_tokens(nltk_data, further), Path(folder)) if further else {}
            for job in tqdm(list(group), f"{further:,} further tokens", unit="job"):
                ledger.add(job, [_perform(job, dict(files))])


def _write(sentences: Iterable[list[str]], folder: Path) -> dict[str, str]:
    lines: dict[str, list[str]] = {"short": [], "long": []}
    for sentence in sentences:
        words = sum(not only_marks(word) for word in sentence)
        lines["short" if words <= _SHORT else "long"].append(" ".join(sentence) + "\n")
    files = {name: str(folder / f"{name}.txt") for name in lines if lines[name]}
    for name, path in files.items():
        write_text(path, "".join(lines[name]))
    return files


@contextmanager
def _classes_learned_once() -> Iterator[None]:
    """Classes come from the same sentences in the same order, whichever the parser reads."""

    def remembering(fit: Any) -> Any:
        known: list[Learned] = []

        def first_result(*arguments: Any) -> Learned:
            if not known:
                known.append(fit(*arguments))
            return known[0]

        return first_result

    with ExitStack() as stack:
        for scheme in (Clark, Untagger):
            stack.enter_context(patch.object(scheme, "fit", remembering(scheme.fit)))
        yield


def _perform(job: TextJob, files: dict[str, str]) -> Row:
    training = load(job.source, "train")
    assert training is not None
    if job.parser_reads and "short" in files:
        training += read(files.pop("short"))
    keys = {**job.settings, "tags.text": list(files.values()) or None, "device": "cpu"}
    prepared = prepare(training, config.compose(**keys))
    for _ in prepared.trees.reports(quiet=True):
        pass
    row = {"seed": "0"}
    for split in ("dev", "test") if job.scope == "test" else ("dev",):
        if corpus := load(job.source, split):
            [scores] = HeldOut(corpus, prepared.so_far()).accuracies()
            row |= {f"{split}_{k}": f"{x:.2f}" for k, x in scores.items() if x is not None}
    return row
