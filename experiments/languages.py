"""The main test of the paper's claims. docs/research/replication.md has its protocol.

DCRFAE_DATA=data python experiments/languages.py ['studies=[claims]']
"""

from dataclasses import asdict
from pathlib import Path

import hydra
import numpy as np
from omegaconf import DictConfig, OmegaConf
from studies.choosing import choosing
from studies.claims import Estimate, mean
from studies.jobs import Job
from studies.many_languages import STYLES, Keys, Languages
from studies.plan import Plan, carry_out

from dcrfae import config
from dcrfae.core.files import write_text
from dcrfae.pictures import plots

PAGE = "research/replication.md"
_PRIORS = {"content": {"prior": "ud"}, "function": {"prior": "function_head"}}
_FLAT = {"model.rules_scale": 0}
_CLAIMS = {  # the system that is said to be better, and the other
    "FL beats CRFAE": ("FL", "CRFAE"),
    "WL beats CRFAE on the same tags": ("WL", "CRFAE on subtypes"),
    "FL beats its own setting with p = 0": ("FL", "FL with p = 0"),
    "FL's corruption helps without μ": ("FL with μ = 0", "FL with p = 0"),
    "μ then helps further": ("FL", "FL with μ = 0"),
}
_HEADER = """\
# @package _global_
# Written by experiments/languages.py: one setting of each variant for all languages.
# That of `wl` is for `tags=fine`.
"""

Condition = tuple[str, bool]  # the style of the trees, and whether there is a prior
_CONDITIONS = {
    (style, prior): f"{style} heads, {'prior' if prior else 'no prior'}"
    for prior in (False, True)
    for style in STYLES
}


def authors(plan: Plan) -> None:
    """Try each difference of the authors' program on the tuning languages."""
    languages, theirs = Languages(plan), config.compose(preset="authors")
    changes: dict[str, Keys] = {
        "shared weights": {"model.templates": theirs.model["templates"]},
        "batches in the file's order": {"model.shuffle": False},
        "0.001 under Adagrad's root": {"model.epsilon_in_root": True},
        "a bonus of 25 / (n + 1), and not 1": {"model.rules_scale": 25},
    }
    rows = [["gain on dev", "CRFAE", "FL"]]
    for name, change in changes.items():
        rows.append([name])
        for variant in ("crfae", "fl"):
            gains = []
            for style in STYLES:
                keys: Keys = {"variant": variant}
                keys |= _PRIORS[style] | _FLAT if change.keys() == _FLAT.keys() else {}
                lines = [languages.jobs("dev", own) for own in (keys | change, keys)]
                plan.run(name, dict(enumerate(lines)))
                gains.append([languages.accuracy(jobs, style) for jobs in lines])
            new, old = (mean(np.mean(own, 0)) for own in zip(*gains, strict=True))
            rows[-1].append(str(new - old))
    plan.write("authors", rows, PAGE)


def tuning(plan: Plan) -> None:
    """Search on dev, and write the winners as `+tuned=many-languages`."""
    tuned, defaults = Languages(plan).tuned, dict(config.flatten(asdict(config.compose())))
    chosen = [key for key in plan.settings["search"] if any(key in own for own in tuned.values())]
    values = {name: {k: own.get(k, defaults[k]) for k in chosen} for name, own in tuned.items()}
    rows = ([name, *map(str, own.values())] for name, own in values.items())
    plan.write("tuned", [["", *(f"`{key}`" for key in chosen)], *rows])

    keys = OmegaConf.create()
    for key in chosen:
        OmegaConf.update(keys, key, f"${{tuned.${{variant.name}}.{key.replace('.', '_')}}}")
    table = {
        tuned[name]["variant"]: {key.replace(".", "_"): x for key, x in values[name].items()}
        for name in ("CRFAE", "FL", "WL")
    }
    text = OmegaConf.to_yaml(OmegaConf.merge(keys, {"tuned": table}))
    write_text(Path(plan.settings["tuned"], "many-languages.yaml"), _HEADER + text)


def claims(plan: Plan) -> None:
    languages = Languages(plan)
    systems, fl = dict(languages.tuned), languages.tuned["FL"]
    plain = {key: x for key, x in fl.items() if key not in ("mu", "p", "model.scale_at_parse")}
    systems |= {"FL with μ = 0": fl | {"mu": 0}, "FL with p = 0": plain | {"variant": "crfae"}}
    jobs = {
        (name, style, prior): languages.jobs("test", keys | (_PRIORS[style] if prior else {}))
        for name, keys in systems.items()
        for style, prior in _CONDITIONS
    }
    plan.run("test", jobs)

    def found(name: str, condition: Condition, limit: str = "le10") -> Estimate:
        return mean(languages.accuracy(jobs[name, *condition], condition[0], limit))

    gains = {
        claim: {own: found(better, own) - found(worse, own) for own in _CONDITIONS}
        for claim, (better, worse) in _CLAIMS.items()
    }
    rows = (
        [claim, *(f"{gain}: **{gain.verdict(is_decisive=True)}**" for gain in own.values())]
        for claim, own in gains.items()
    )
    plan.write("many languages claims", [["claim", *_CONDITIONS.values()], *rows], PAGE)

    def both_limits(name: str, condition: Condition) -> str:
        return " / ".join(f"{found(name, condition, k).value.mean():.1f}" for k in ("le10", "all"))

    rows = (
        [name, str(len(jobs[name, STYLES[0], False])), *(both_limits(name, c) for c in _CONDITIONS)]
        for name in systems
    )
    plan.write("many languages means", [["", "languages", *_CONDITIONS.values()], *rows], PAGE)
    _by_language(languages, jobs)
    names = [language.name for language in languages.of("test")]
    _draw(names, gains["FL beats CRFAE"], plan.docs / "figures/gain-by-language.png")


def _by_language(languages: Languages, jobs: dict[tuple[str, str, bool], list[Job]]) -> None:
    for (style, prior), title in _CONDITIONS.items():
        cells = {
            (job.source, name): f"{values.mean():.1f} ±{values.std(ddof=1):.1f}"
            for name in languages.tuned
            for own in [jobs[name, style, prior]]
            for job, values in zip(own, languages.accuracy(own, style), strict=True)
        }
        rows = (
            [language.name, *(cells.get((language, name), "") for name in languages.tuned)]
            for language in languages.of("test")
        )
        languages.plan.write(title, [["", *languages.tuned], *rows])


def _draw(names: list[str], gains: dict[Condition, Estimate], path: Path) -> None:
    titles = [f"{style} words as heads" for style in STYLES]
    figure, panels = plots.panels(titles, "FL − CRFAE (points)", "")
    figure.set_size_inches(11, 1.5 + 0.2 * len(names))
    order = np.argsort(gains[STYLES[0], False].value)
    for axes, style in zip(panels, STYLES, strict=True):
        axes.axvline(0, color="black", linewidth=0.8)
        for prior, marker in (False, "o"), (True, "x"):
            label = "with the prior" if prior else "without the prior"
            axes.plot(gains[style, prior].value[order], range(len(names)), marker, label=label)
        axes.set_yticks(range(len(names)), [names[n] for n in order], fontsize=8)
        axes.set_ylim(-1, len(names))
    plots.save(figure, path)


@hydra.main("conf", "languages", version_base="1.3")
def main(settings: DictConfig) -> None:
    carry_out(settings, authors, tuning, claims, choosing)


if __name__ == "__main__":
    main()
