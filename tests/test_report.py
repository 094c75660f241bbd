import csv
import json
from dataclasses import asdict
from statistics import mean, stdev

import pytest
from omegaconf import OmegaConf

from dcrfae import InputError, config
from dcrfae.commands.report import write_report
from tests.support import succeeds


def finished(folder, accuracy, **settings):
    """A run's folder, as far as a report reads it."""
    folder.mkdir(parents=True)
    values = {"variant": {"name": "fl"}, "mu": 0.3, "p": 0.3, "seed": 0} | settings
    (folder / "config.yaml").write_text(OmegaConf.to_yaml(values | {"p_word": values["p"]}))
    (folder / "metrics.json").write_text(json.dumps({"test": {"le10": None, "all": accuracy}}))


def report(folder, metric=None):
    return write_report(config.Report(str(folder), None, metric)).splitlines()


def test_a_real_sweep(data, tmp_path):
    swept = "-m", "+lang=toy", "mu=0,0.1", "p=0.1,0.3", "seeds=2", "epochs=1", "out=sweep"
    succeeds("train", *swept, cwd=tmp_path, DCRFAE_DATA=data)
    printed = succeeds("report", "sweep", cwd=tmp_path).stdout
    folder = tmp_path / "sweep/report"
    assert printed == (folder / "table.md").read_text(encoding="utf-8")
    assert {path.name for path in folder.glob("*.png")} == {"mu.png", "p.png", "mu-p.png"}
    assert {path.name for path in folder.glob("*.pdf")} == {"mu.pdf", "p.pdf", "mu-p.pdf"}
    rows = list(csv.DictReader((folder / "table.csv").read_text().splitlines()))
    assert [(row["mu"], row["p"], row["runs"]) for row in rows] == [
        (mu, p, "2") for mu in ("0.0", "0.1") for p in ("0.1", "0.3")
    ]
    seeds = [
        json.loads(path.read_text())["test"]["all"]
        for path in tmp_path.glob("sweep/3_*/seed_*/metrics.json")
    ]
    assert float(rows[3]["test.all"]) == pytest.approx(mean(seeds))
    assert float(rows[3]["test.all.std"]) == pytest.approx(stdev(seeds))


def test_shows_only_what_was_swept(tmp_path, caplog):
    finished(tmp_path / "a", 50, variant={"name": "wl_fl"})
    finished(tmp_path / "b", 52, variant={"name": "wl_fl"}, seed=1)
    finished(tmp_path / "deep/c", 40, variant={"name": "da"}, mu=0)
    (tmp_path / "d").mkdir()
    (tmp_path / "d/checkpoint").touch()
    assert report(tmp_path) == [
        "| variant | runs | test.all |",
        "|---|---|---|",
        "| da | 1 | 40.00 |",
        "| wl_fl | 2 | 51.00 ± 1.41 |",
    ]
    assert r"wl\_fl & 2 & 51.00 $\pm$ 1.41 \\" in (tmp_path / "report/table.tex").read_text()
    assert "d has not finished" in caplog.text


def test_keeps_all_keys_of_a_random_search(tmp_path):
    for number, (mu, p) in enumerate([(0.11, 0.4), (0.02, 0.2), (10, 0.3), (9, 0.1)]):
        finished(tmp_path / str(number), 50, mu=mu, p=p)
    heading, _, *rows = report(tmp_path)
    assert heading == "| mu | p | runs | test.all |"
    assert [row.split()[1] for row in rows] == ["0.02", "0.11", "9", "10"]


def test_refusals(tmp_path):
    with pytest.raises(InputError, match="no such folder"):
        report(tmp_path / "missing")
    with pytest.raises(InputError, match="holds no finished run"):
        report(tmp_path)
    finished(tmp_path / "a", 50)
    with pytest.raises(InputError, match=r"unknown metric 'dev\.all'"):
        report(tmp_path, "dev.all")
    (tmp_path / "a/metrics.json").write_text("{")
    with pytest.raises(InputError, match=r"a: metrics\.json or config\.yaml is damaged"):
        report(tmp_path)


def test_a_repeated_run_is_no_further_seed(tmp_path, caplog):
    for name, mu in (("0", 0.1), ("1", 0.2), ("2", 0.2)):
        finished(tmp_path / name, 50, mu=mu)
    assert report(tmp_path)[2:] == ["| 0.1 | 1 | 50.00 |", "| 0.2 | 1 | 50.00 |"]
    assert "2 has the settings and seed of" in caplog.text


def test_shows_keys_that_were_set_by_hand_beside_a_choice(tmp_path):
    own = {"train": "=few.conllu", "max_length": 40}
    finished(tmp_path / "a", 50, **asdict(config.compose()))
    finished(tmp_path / "b", 60, **asdict(config.compose(model="supervised", data=own)))
    assert report(tmp_path)[0] == "| model | data.train | data.max_length | runs | test.all |"
    assert "supervised,'=few.conllu,40" in (tmp_path / "report/table.csv").read_text()


def test_languages_as_columns(tmp_path):
    cells = [
        ("basque", "fl", [50, 52], 0.1),
        ("north_sami", "fl", [30, 34], 0.2),
        ("basque", "wl_fl", [40], 0.3),
    ]
    for language, variant, seeds, mu in cells:
        for seed, accuracy in enumerate(seeds):
            names = {"lang": {"name": language}, "variant": {"name": variant}}
            finished(tmp_path / f"{language}{variant}{seed}", accuracy, seed=seed, mu=mu, **names)
    report(tmp_path)
    folder = tmp_path / "report"
    caption, _, *table = (folder / "languages.md").read_text(encoding="utf-8").splitlines()
    assert table == [
        "| Variant | Basque | North Sami | Mean |",
        "|---|---:|---:|---:|",
        "| fl | 51.0 ± 1.4 | 32.0 ± 2.8 | 41.5 |",
        "| wl_fl | 40.0 | – | – |",
    ]
    assert "test sentences of any length" in caption and "1 to 2 seeds" in caption
    assert caption.endswith("Set for each language: mu.")
    latex = (folder / "languages.tex").read_text(encoding="utf-8")
    assert r"{lrrr}" in latex and r"fl & 51.0 $\pm$ 1.4 & 32.0 $\pm$ 2.8 & 41.5 \\" in latex
    assert r"Language & Variant & $\mu$ & Runs & Test all" in (folder / "table.tex").read_text()
    pdf = (folder / "lang.pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and b"/Type3" not in pdf


def test_a_key_that_is_swept_in_each_language_gets_rows(tmp_path):
    for language in "ab":
        for mu in (0.1, 0.2):
            finished(tmp_path / f"{language}{mu}", 100 * mu, lang={"name": language}, mu=mu)
    report(tmp_path)
    assert (tmp_path / "report/languages.md").read_text(encoding="utf-8").splitlines()[4:] == [
        "| 0.1 | 10.0 | 10.0 | 10.0 |",
        "| 0.2 | 20.0 | 20.0 | 20.0 |",
    ]
