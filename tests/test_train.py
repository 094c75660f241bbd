"""python -m dcrfae.train, as a user runs it."""

import json

import pytest
from omegaconf import OmegaConf
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.plugins.hparams import metadata

import dcrfae
from tests.support import INPUTS, refusal, succeeds

CURVES = {
    "dev/accuracy",
    "dev/negative_viterbi_log_likelihood",
    "train/objective",
    "train/regularizer",
    "train/nonzero_weights",
    "train/arcs_changed",
    "time/seconds",
}


def events(folder):
    return EventAccumulator(str(folder)).Reload()


def metrics(folder):
    return json.loads((folder / "metrics.json").read_text())


def test_with_no_language_it_trains_on_the_synthetic_corpus(tmp_path):
    done = succeeds("train", "epochs=3", cwd=tmp_path)
    (folder,) = (tmp_path / "runs").iterdir()
    results, curves = metrics(folder), events(folder)
    assert "synthetic" in done.stderr and "epoch 3/3" in done.stderr
    for split in ("dev", "test"):
        assert results[split].keys() == {"le10", "le15", "all"}
        assert f"{results[split]['le10']:.2f}" in done.stdout
        assert f"{results[split]['all']:.2f}" in done.stdout
    assert results["train_seconds"] > 0
    assert all(curves.Scalars(name)[-1].step == 3 for name in CURVES)
    assert curves.Scalars("dev/accuracy")[-1].value == pytest.approx(results["dev"]["le10"])
    assert curves.Images("model/theta")[0].width > 200
    assert (
        "VERB" in curves.Tensors("dev/parses/text_summary")[0].tensor_proto.string_val[0].decode()
    )
    assert OmegaConf.load(folder / "config.yaml").p_feature == 0.3
    parser = dcrfae.load(folder / "model")
    assert parser.parse(["see", "the", "gull"], tags=["VERB", "DET", "NOUN"]) == [0, 3, 1]


def test_a_sweep_gives_a_folder_curves_and_hyperparameters_a_job(data, tmp_path):
    sweep = "-m", "+lang=toy", "variant=fl", "mu=0,0.1,1", "p=0.1,0.3", "epochs=2", "device=cpu"
    done = succeeds("train", *sweep, "out=sweep", cwd=tmp_path, DCRFAE_DATA=data)
    assert "HYDRA" not in done.stdout
    settings, models = [], set()
    for folder in sorted(path for path in (tmp_path / "sweep").iterdir() if path.is_dir()):
        curves = events(folder)
        assert set(curves.Tags()["scalars"]) >= CURVES | {"final/dev_le10"}
        content = curves.PluginTagToContent("hparams")[metadata.SESSION_START_INFO_TAG]
        values = metadata.parse_session_start_info_plugin_data(content).hparams
        assert values["lang"].string_value == "toy"
        settings.append((values["mu"].number_value, values["p"].number_value))
        models.add((folder / "model").read_bytes())
    assert settings == [(mu, p) for mu in (0, 0.1, 1) for p in (0.1, 0.3)]
    assert len(models) == 6

    corpus = dcrfae.read(data / "toy/train.conllu")
    dcrfae.fit(corpus, mu=1, p=0.3, epochs=2, device="cpu").save(tmp_path / "alone")
    assert (tmp_path / "alone").read_bytes() == (folder / "model").read_bytes()


def test_own_files_may_have_any_name_and_a_finished_run_is_kept(data, tmp_path):
    name = "año 2024 (v=1), it's.conllu"
    (tmp_path / name).write_bytes((data / "toy/train.conllu").read_bytes())
    arguments = f"data.train={name}", "epochs=1", "out=007"
    succeeds("train", *arguments, cwd=tmp_path)
    assert metrics(tmp_path / "007").keys() == {"train_seconds", "arc_length", "collapsed"}
    before = {path: path.read_bytes() for path in (tmp_path / "007").iterdir()}

    assert "overwrite=true" in refusal("train", *arguments, cwd=tmp_path)
    bad_dev = f"data.dev={INPUTS / 'cycle.conllu'}"
    assert "cycle" in refusal("train", *arguments, "overwrite=true", bad_dev, cwd=tmp_path)
    assert before == {path: path.read_bytes() for path in (tmp_path / "007").iterdir()}

    succeeds("train", *arguments, "overwrite=true", "seed=1", cwd=tmp_path)
    assert before[tmp_path / "007/model"] != (tmp_path / "007/model").read_bytes()
    assert len(list(tmp_path.glob("007/events*"))) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("+lang=basqe", "unknown language 'basqe'; did you mean 'basque'?"),
        ("lang=tyo", "unknown language 'tyo'"),
        ("+lang=basque", "unknown language (folder of"),
        ("variant=fll", "unknown variant 'fll'; did you mean 'fl'?"),
        ("-m variant=fl,wll", "unknown variant 'wll'"),
        ("epoch=3", "unknown key 'epoch'; did you mean 'epochs'?"),
        ("+epoch=3", "unknown key 'epoch'"),
        ("data.trian=x", "did you mean 'data.train'?"),
        ("p=1", "p=1.0: it must be in [0, 1)"),
        ("p=abc", "abc"),
        ("variant=da mu=0.1", "0 with variant=da"),
        ("mu=0,1", "add -m"),
        ("basque", "write key=value"),
        ("data.train=missing.conllu", "missing.conllu: no such file"),
        (f"data.train={INPUTS / 'empty.conllu'}", "the training set is empty"),
        (f"data.dev={INPUTS / 'clean.conllu'}", "nothing to train on"),
    ],
)
def test_a_mistake_gets_one_line(arguments, cause, data, tmp_path):
    (line,) = refusal("train", *arguments.split(), cwd=tmp_path, DCRFAE_DATA=data).splitlines()
    assert cause in line
    assert not list(tmp_path.glob("runs/*/model"))
    assert "-m" in arguments or not list(tmp_path.glob("runs/*"))


@pytest.mark.parametrize(
    ("name", "key"), [("train", "regularizer"), ("parse", "input"), ("evaluate", "punctuation")]
)
def test_help_explains_the_keys(name, key, tmp_path):
    assert succeeds(name, "--help", cwd=tmp_path).stdout.count(key) >= 2


def test_basque(treebanks, tmp_path):
    data = treebanks("ud2")
    succeeds("train", "+lang=basque", "variant=fl", "out=run", cwd=tmp_path, DCRFAE_DATA=data)
    test = data / "basque/test.conllu"
    succeeds("parse", "model=run/model", f"input={test}", "output=parsed.conllu", cwd=tmp_path)
    succeeds("evaluate", f"gold={test}", "system=parsed.conllu", "json=metrics.json", cwd=tmp_path)
    trained, evaluated = metrics(tmp_path / "run")["test"], metrics(tmp_path)
    assert trained == pytest.approx({key: evaluated[key] for key in trained}, abs=0.1)
    assert trained["le10"] > 45


def test_a_run_opens_with_what_it_is_and_ends_with_the_better_chain(data, tmp_path):
    arguments = "+lang=toy", "device=cpu"
    done = succeeds("train", *arguments, "prior=ud", "epochs=1", cwd=tmp_path, DCRFAE_DATA=data)
    first, *_, last = done.stderr.splitlines()
    assert first == (
        "Training model=crf_autoencoder variant=fl prior=ud tags=upos seed=0 device=cpu trees=numba"
    )
    chains = "-m", "model=left_chain,right_chain", "out=chains"
    succeeds("train", *arguments, *chains, cwd=tmp_path, DCRFAE_DATA=data)
    left, right = (metrics(folder)["test"] for folder in sorted(tmp_path.glob("chains/*/")))
    assert right["all"] > left["all"] and "on its right" in last
    assert last.endswith("has {le10:.2f} / {le15:.2f} / {all:.2f} on test".format(**right))


def test_the_script_runs_the_commands(tmp_path):
    assert "evaluate" in succeeds("__main__", cwd=tmp_path).stdout
    assert "did you mean 'train'" in refusal("__main__", "trian", cwd=tmp_path)
    succeeds("__main__", "train", "model=rules", "out=run", cwd=tmp_path)
    assert succeeds("__main__", "report", "run", cwd=tmp_path).stdout.startswith("| runs |")
