"""`+preset=universal` by the number of trees, from running text, from words and from tags.

pip install udtools ufal.udpipe
DCRFAE_DATA=data python experiments/learning_curve.py
"""

import csv
import io
import multiprocessing
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

import hydra
import numpy as np
import studies.runner  # noqa: F401  (it tells the settings where the repository is)
from omegaconf import DictConfig
from studies import few_trees, field
from studies.few_trees import ALL, OFFICIAL, Figures, Trial, given_for
from studies.pages import fill
from studies.pretraining import measuring_model
from tqdm.auto import tqdm

from dcrfae.commands.running import one_line_errors
from dcrfae.core.errors import unknown
from dcrfae.core.files import write_text
from dcrfae.pictures import plots
from dcrfae.scoring.tables import markdown

Results = dict[Trial, Figures]
SYSTEMS = few_trees.SYSTEMS | field.SYSTEMS
_FIGURES = ("uas", "las", "calibration", "upos", "sentences", "words", "ufeats", "lemmas")


@hydra.main("conf", "learning_curve", version_base="1.3")
def main(settings: DictConfig) -> None:
    with one_line_errors():
        for study in set(settings.studies) - set(settings.plans):
            raise unknown("study", study, settings.plans)
        results = read(Path(settings.results))
        for study in settings.studies:
            plan = settings.plans[study]
            for system in set(plan.sizes) - set(SYSTEMS):
                raise unknown("system", system, SYSTEMS)
            trials = [
                Trial(language, plan.split, system, size)
                for system, sizes in plan.sizes.items()
                for size in sizes
                for language in plan.get("languages", settings.languages)
            ]
            run([trial for trial in trials if trial not in results], settings, results)
            own = {trial: results[trial] for trial in trials}
            page = Path(settings.docs, plan.get("page", "guide/accuracy.md"))
            for name, languages in plan.get("groups", {study: None}).items():
                group = {t: own[t] for t in own if languages is None or t.language in languages}
                if study in _TABLES:
                    fill(page, name, _TABLES[study](group))
                else:
                    fill(page, name, table(group, plan.unit, name if languages else ""))
            if study == "curve":
                draw(own, Path(settings.docs, "figures/learning-curve.png"))
        print(f"The tables are in {settings.docs}")


def run(trials: list[Trial], settings: DictConfig, results: Results) -> None:
    """Each result is written as it comes, so an interrupted run goes on where it was."""
    weights = {
        trial: measuring_model(settings, trial.system.startswith(("words", "dcrfae, from text")))
        for trial in trials
        if not trial.system.startswith(("UDPipe 1", "the better chain"))
    }
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(settings.workers, context) as pool:
        futures = {
            pool.submit(perform, t, Path(settings.data), weights.get(t, "")): t for t in trials
        }
        for future in tqdm(as_completed(futures), total=len(futures), unit="parser"):
            results[futures[future]] = future.result()
            write(results, Path(settings.results))


def perform(trial: Trial, data: Path, weights: str) -> Figures:
    """A language is a folder of `world`, unless it names another, as `field/beja` does."""
    folder = data / (trial.language if "/" in trial.language else f"world/{trial.language}")
    return SYSTEMS[trial.system](given_for(trial, folder, weights))


def read(path: Path) -> Results:
    if not path.exists():
        return {}
    return {
        Trial(row["language"], row["split"], row["system"], int(row["size"])): {
            name: float(row[name]) for name in _FIGURES if row.get(name)
        }
        for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines())
    }


def write(results: Results, path: Path) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, [*Trial._fields, *_FIGURES], lineterminator="\n")
    writer.writeheader()
    for trial, figures in sorted(results.items()):
        writer.writerow(trial._asdict() | {name: f"{value:.2f}" for name, value in figures.items()})
    write_text(path, text.getvalue())


def mean(results: Results, system: str, size: int, name: str) -> float | None:
    """Over the languages."""
    own = [
        f[name] for t, f in results.items() if (t.system, t.size) == (system, size) and name in f
    ]
    return float(np.mean(own)) if own else None


def table(results: Results, unit: str, title: str) -> str:
    sizes, systems = sorted({t.size for t in results}), dict.fromkeys(t.system for t in results)

    def cells(system: str, *names: str) -> list[str]:
        means = ([mean(results, system, size, name) for name in names] for size in sizes)
        return [" / ".join(f"{m:.1f}" for m in own if m is not None) for own in means]

    names = ["uas", "las"]
    if any(system.startswith("words") for system in systems):
        names.insert(0, "upos")
    rows = [[system, *cells(system, *names)] for system in systems]
    if "UDPipe 1" in systems or "the better chain" in systems:
        first = next(iter(systems))
        rows.append([f"calibration error of {first}", *cells(first, "calibration")])
    corner = ": ".join(filter(None, [title, " / ".join(names).upper()]))
    return markdown([[corner, *(f"{size} {unit}" for size in sizes)], *rows])


def of_text(results: Results) -> str:
    rows = [["trees", "system", *OFFICIAL]]
    for size, system in dict.fromkeys(
        (t.size, t.system) for t in sorted(results, key=lambda t: t.size)
    ):
        means = (f"{mean(results, system, size, name.lower()):.1f}" for name in OFFICIAL)
        rows.append(["all" if size == ALL else str(size), system.partition(",")[0], *means])
    return markdown(rows)


def by_language(results: Results) -> str:
    """It has the LAS of each language without a related one and with it."""
    sizes, rows = sorted({trial.size for trial in results}), []
    for language in dict.fromkeys(trial.language for trial in results):
        own = [
            [f["las"] for t, f in results.items() if (t.language, t.size) == (language, n)]
            for n in sizes
        ]
        name = language.rpartition("/")[2]
        other = field.RELATED[name].rpartition("_")[0].replace("_", " ").title()
        rows.append([name.title(), other, *(" → ".join(f"{x:.1f}" for x in pair) for pair in own)])
    return markdown([["language", "`data.related`", *(f"{size} trees" for size in sizes)], *rows])


_TABLES = {"text": of_text, "related": by_language}


def draw(results: Results, path: Path) -> None:
    figure, panels = plots.panels(["UAS", "LAS"], "annotated sentences", "accuracy (%)")
    for axes, name in zip(panels, ("uas", "las"), strict=True):
        for system in dict.fromkeys(trial.system for trial in results):
            sizes = sorted({trial.size for trial in results if trial.system == system})
            plots.line(
                axes, system, {size: mean(results, system, size, name) or 0 for size in sizes}
            )
        axes.set_xscale("symlog", linthresh=20, linscale=0.5)
        sizes = sorted({trial.size for trial in results})
        axes.set_xticks(sizes, list(map(str, sizes)))
    plots.save(figure, path)


if __name__ == "__main__":
    main()
