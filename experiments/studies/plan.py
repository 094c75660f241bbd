"""Jobs for the experiments that name their languages as `corpus/language`."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, cast

from omegaconf import DictConfig, OmegaConf

from dcrfae.commands.running import one_line_errors
from dcrfae.config import one_of
from dcrfae.scoring.tables import markdown
from studies.design import Lines
from studies.jobs import Job, Scope, Source
from studies.pages import fill
from studies.runner import Runner

CHAINS = ({"model": "left_chain"}, {"model": "right_chain"})


class Plan:
    def __init__(self, settings: DictConfig, runner: Runner) -> None:
        self.settings = cast(dict[str, Any], OmegaConf.to_container(settings, resolve=True))
        self.size, self.runner, self.ledger = self.settings["size"], runner, runner.ledger
        self.docs = Path(settings.docs)

    def sources(self, names: list[str]) -> list[Source]:
        return [
            Source(name.split("/")[0], name.split("/")[-1], Path(self.settings["data"], name))
            for name in names[: self.size["languages"]]
        ]

    def line(
        self, names: list[str], scope: Scope, keys: Mapping[str, Any], seeds: int = 1, **more: Any
    ) -> list[Job]:
        settings = {**keys, **self.size["settings"]}
        return [Job(s, settings, range(seeds), scope, **more) for s in self.sources(names)]

    def run(self, title: str, *groups: Lines) -> None:
        self.runner.run(title, (job for lines in groups for jobs in lines.values() for job in jobs))

    def heading(self, names: list[str]) -> list[str]:
        return [
            source.language.replace("_", " ").title().replace("Wsj-S", "WSJ s")
            for source in self.sources(names)
        ]

    def write(self, part: str, rows: Iterable[list[str]], page: str | None = None) -> None:
        """Fill a table in a `page` of the manual or, with none, in the page beside the results."""
        path = self.docs / page if page else self.ledger.path.with_suffix(".md")
        fill(path, part, markdown(list(rows)))


def carry_out(settings: DictConfig, *studies: Callable[[Plan], None]) -> None:
    """Those of `studies` that the settings name."""
    by_name = {study.__name__: study for study in studies}
    with one_line_errors(), Runner(settings) as runner:
        for name in settings.studies:
            one_of("study", name, *by_name)
            by_name[name](Plan(settings, runner))
    print(f"The tables are in {Path(settings.results).with_suffix('.md')}")
