"""Real treebanks, and the official tools of Universal Dependencies."""

from dataclasses import replace

import numpy as np
import pytest
from udtools import Validator, udeval

import dcrfae
from dcrfae import config
from dcrfae.corpus.universal_tags import UniversalMap
from dcrfae.pipeline.held_out import HeldOut
from dcrfae.runs import splits
from tests.support import INPUTS, evaluate, parse

HAN2019 = ["french", "italian", "japanese", "polish", "spanish", "turkish"]
TREEBANKS = [
    *(("ud2", language, {}) for language in config.options("lang")),
    *(("han2019", language, {}) for language in config.options("lang") + HAN2019),
    ("wsj-sample", None, {"tags": "xpos", "prior": "penn", "variant": "wl"}),
    ("conll2007", "basque", {"tags": "xpos", "prior": "function_head", "variant": "wl"}),
]


@pytest.mark.parametrize(("name", "language", "options"), TREEBANKS, ids=str)
@pytest.mark.slow
def test_every_treebank_loads_and_trains(treebanks, name, language, options, monkeypatch, caplog):
    folder = treebanks(name) / (language or "")
    monkeypatch.setenv("DCRFAE_DATA", str(folder.parent))
    reading = {"format": "conll", "encoding": "latin-1"} if name == "conll2007" else {}
    settings = replace(config.compose(**reading), lang=config.Language(folder.name, None))
    corpora = splits.load(settings)
    assert "_" not in UniversalMap.load(None).tags(corpora["train"])
    options = {"prior": "ud", "epochs": 1, "device": "cpu"} | options
    parser = dcrfae.fit(corpora["train"], **options)
    held_out = HeldOut(corpora.get("dev") or corpora["test"], parser).short()
    chains = (dcrfae.fit(corpora["train"], model=name) for name in ("left_chain", "right_chain"))
    own, *of_chains = (
        HeldOut(held_out.corpus, p).accuracies()[0]["all"] for p in (parser, *chains)
    )
    assert own > min(max(of_chains), 45)  # where heads come last, a chain is hard to beat
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


def problems(path):
    state = Validator(lang="ud", level=2, output=None).validate_files([str(path)])
    return {incident.testid for incident in state.error_tracker}


def official_uas(gold, system):
    files = (udeval.load_conllu_file(str(path)) for path in (gold, system))
    return 100 * udeval.evaluate(*files)["UAS"].f1


@pytest.mark.parametrize("language", ["english", "czech", "portuguese"])
def test_the_official_tools_agree(treebanks, language, model_file, tmp_path):
    blocks = (treebanks("ud2") / language / "dev.conllu").read_bytes().split(b"\n\n")
    with_empty_nodes = [block for block in blocks[150:] if b".1\t" in block]
    gold, system = tmp_path / "gold.conllu", tmp_path / "system.conllu"
    gold.write_bytes(b"\n\n".join([*blocks[:150], *with_empty_nodes[:20], b""]))
    parse(model_file, gold, system, confidence=True)
    assert problems(system) <= problems(gold)
    assert evaluate(gold, system, punctuation=True)["all"] == pytest.approx(
        official_uas(gold, system)
    )


@pytest.mark.parametrize(
    "name", ["multiword", "empty-node", "only-punctuation", "cycle", "no-heads"]
)
def test_awkward_files_come_out_valid(name, model_file, tmp_path):
    output = parse(model_file, INPUTS / f"{name}.conllu", tmp_path / "out.conllu")
    assert problems(output) <= {"missing-sent-id", "missing-text"}


def test_only_the_tree_changes(treebanks, model_file, tmp_path):
    source = treebanks("ud2") / "english/dev.conllu"
    output = parse(model_file, source, tmp_path / "out.conllu", draft=False)
    before, after = (
        [line.split(b"\t") for line in p.read_bytes().split(b"\n")] for p in (source, output)
    )
    before = [row for row in before if len(row) < 10 or b"." not in row[0]]
    assert [row[:6] + row[9:] for row in before] == [row[:6] + row[9:] for row in after]
    words = [row for row in after if row[0].isdigit()]
    assert {(row[7], row[8]) for row in words} == {
        (b"root", b"_"),
        (b"punct", b"_"),
        (b"dep", b"_"),
    }
    parsed = dcrfae.read(output)
    assert (parsed.count(np.array(parsed.heads) == "0") == 1).all()
