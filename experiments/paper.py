"""The paper's tuning, tables and figures; docs/research/replication.md explains the keys.

DCRFAE_DATA=data python experiments/paper.py -m corpus=function-head,ud2-upos,han2019
"""

from pathlib import Path

import hydra
from omegaconf import DictConfig
from studies import claims, figures, published, tables
from studies.design import Design
from studies.ledger import Ledger
from studies.pages import fill
from studies.runner import Runner
from studies.tuning import tune

from dcrfae.commands.running import one_line_errors
from dcrfae.core.errors import unknown
from dcrfae.core.files import write_text
from dcrfae.scoring.tables import markdown

STUDIES = ("tables", "readings", "mu", "p", "curves", "published")
FIGURES = {"mu": figures.over_mu, "p": figures.over_p, "curves": figures.over_epochs}


@hydra.main("conf", "paper", version_base="1.3")
def main(settings: DictConfig) -> None:
    with one_line_errors(), Runner(settings) as runner:
        design, studies = Design(settings.corpus, settings.size), list(settings.studies)
        for study in set(studies) - set(STUDIES):
            raise unknown("study", study, STUDIES)
        if set(studies) - {"published"}:
            tune(design, runner, Path(settings.tuned))
        for study in studies:
            lines = [getattr(design, study)(prior) for prior in tables.PRIORS]
            runner.run(study, (job for part in lines for jobs in part.values() for job in jobs))
        write_up(design, runner.ledger, studies, Path(settings.docs))


def write_up(design: Design, ledger: Ledger, studies: list[str], docs: Path) -> None:
    parts, summary = {}, docs / "research/replication.md"
    by_language = ledger.path.with_name(f"{design.corpus.name}.md")
    if "tables" in studies:
        write_text(by_language, full_tables(design, ledger))
        parts["means"] = tables.means(design, ledger)
        if len(design.sources) > 1:
            parts["claims"] = claims.claims(design, ledger, studies)
    if "readings" in studies:
        parts["readings"] = tables.readings(design, ledger)
    if "published" in studies:
        rows = tables.short_and_all(ledger, design.published(False) | design.published(True))
        if design.corpus.languages == published.LANGUAGES:
            rows = [*rows[:-1], published.row("neural DMV"), rows[-1], published.row("Convex-MST")]
        table = markdown([["", *tables.names(design), "mean"], *rows])
        fill(by_language, f"{design.corpus.name} published", table)
    for name, content in parts.items():
        fill(summary, f"{design.corpus.name} {name}", content)
    for study in set(FIGURES) & set(studies):
        FIGURES[study](design, ledger, docs / "figures")
    print(f"The summary is in {summary}, and the tables by language are in {by_language}")


def full_tables(design: Design, ledger: Ledger) -> str:
    sections = {
        "Table 1: the data": tables.data(design),
        "Table 2: without the prior": tables.accuracy(design, ledger, prior=False),
        "Table 3: with the prior": tables.accuracy(design, ledger, prior=True),
        "Table 4: F1 of arcs headed by nouns and verbs": tables.head_scores(design, ledger),
    }
    opening = (
        f"# Results on {design.corpus.name}\n\nWritten by `experiments/paper.py`, with the "
        "[protocol](../../docs/research/replication.md#protocol) of the manual.\n"
    )
    return opening + "".join(f"\n## {title}\n\n{text}\n" for title, text in sections.items())


if __name__ == "__main__":
    main()
