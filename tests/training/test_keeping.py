"""Nobody's work is lost, and no run passes for another."""

import errno
import json
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace

import filelock
import pytest

import dcrfae
from dcrfae import InputError
from dcrfae.pipeline.held_out import HeldOut
from dcrfae.runs.run import run
from tests.support import refusal, succeeds
from tests.training.test_resume import Killed, killed_at
from tests.training.test_seeds import settings_of


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("more", [{}, {"overwrite": True}, {"resume": True}, {"seeds": 2}], ids=str)
def test_a_run_leaves_other_files_in_its_folder_alone(data, model_file, more, tmp_path):
    (tmp_path / "seed_9").mkdir()
    shutil.copy(model_file, tmp_path / "seed_9/model")
    for name in ("seed_9/metrics.json", "events.out.tfevents.1", ".parsed.conllu.1a.part"):
        (tmp_path / name).write_text("theirs")
    before = files(tmp_path)
    run(settings_of(data, epochs=0, **more), tmp_path)
    assert before.items() <= files(tmp_path).items()


@pytest.mark.parametrize("name", ["seed_4/model", "seed_3/checkpoint", "config.yaml"])
@pytest.mark.parametrize("resume", [False, True])
def test_it_writes_over_no_file_of_another(data, name, resume, tmp_path):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("theirs")
    with pytest.raises(InputError, match="choose another out="):
        run(settings_of(data, seeds=2, resume=resume), tmp_path)
    assert files(tmp_path) == {tmp_path / name: b"theirs"}


def test_the_seeds_of_a_replaced_run_stay_until_there_is_a_new_model(data, tmp_path, monkeypatch):
    run(settings_of(data, epochs=0, seeds=2), tmp_path)
    replacing = settings_of(data, epochs=20, overwrite=True)
    assert killed_at(30, replacing, tmp_path, monkeypatch)
    assert len(list(tmp_path.glob("seed_*/model"))) == 2
    run(replace(replacing, resume=True), tmp_path)
    assert not list(tmp_path.glob("seed_*"))


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ({}, {"rules": {"ADP": ["NOUN"]}}, "it has no prior.rules.ADP"),
        ({}, {"leaves": {"DET": 3}}, "it has no prior.leaves.DET"),
        ({"leaves": {"DET": 3}}, {}, "it has prior.leaves.DET=3.0, not None"),
        ({}, {"rules": {}}, "it has prior.rules.ADJ="),
    ],
)
def test_resume_refuses_a_changed_table(data, first, second, cause, tmp_path):
    run(settings_of(data, epochs=0, prior={"name": "ud"} | first), tmp_path)
    with pytest.raises(InputError, match=cause):
        run(settings_of(data, epochs=0, prior={"name": "ud"} | second, resume=True), tmp_path)


def test_resume_says_when_its_figures_are_from_other_sentences(data, tmp_path, caplog):
    settings = settings_of(data, epochs=0, resume=True)
    for _ in range(2):
        run(settings, tmp_path)
    assert "Warning" not in caplog.text
    run(replace(settings, data=replace(settings.data, dev=f"{data}/toy/test.conllu")), tmp_path)
    assert "from other dev or test sentences" in caplog.text


def test_the_model_is_saved_before_it_is_scored(data, tmp_path, monkeypatch):
    def dying(self):
        raise Killed

    settings = settings_of(data, seeds=2, **{"data.test": f"{data}/toy/test.conllu"})
    settings.data.dev = None
    monkeypatch.setattr(HeldOut, "accuracies", dying)
    with pytest.raises(Killed):
        run(settings, tmp_path)
    for name in ("model", "seed_3/model", "seed_4/model"):
        assert dcrfae.load(tmp_path / name).parse(["see"], ["VERB"]) == [0]


@pytest.mark.parametrize("split", ["dev", "test"])
def test_a_long_held_out_sentence_is_refused_before_training(data, split, tmp_path):
    long = tmp_path / "long.dp"
    long.write_text("".join(f"gull\tNOUN\t{head}\n" for head in range(1001)))
    with pytest.raises(InputError, match=r"long\.dp, line \d+: .*max_words=1000"):
        run(settings_of(data, **{f"data.{split}": str(long)}), tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_widened_sweep_trains_only_what_is_new(data, tmp_path):
    sweep = "-m", "+lang=toy", "epochs=1", "out=sweep", "resume=true"
    succeeds("train", *sweep, "mu=0,0.2", cwd=tmp_path, DCRFAE_DATA=data)
    done = succeeds("train", *sweep, "mu=0,0.1,0.2", "p=0.3", cwd=tmp_path, DCRFAE_DATA=data)
    assert done.stderr.count("has finished already") == 2
    assert len(list(tmp_path.glob("sweep/*/"))) == 3


def test_a_swept_file_is_in_the_name_of_its_folder(data, tmp_path):
    swept = f"data.train={data}/toy/train.conllu,{data}/toy/dev.conllu"
    succeeds("train", "-m", swept, "epochs=0", "out=sweep", cwd=tmp_path)
    assert sorted(path.name for path in tmp_path.glob("sweep/*/")) == [
        "0_epochs=0,data.train=train.conllu",
        "1_epochs=0,data.train=dev.conllu",
    ]


def test_a_folder_that_cannot_be_locked_is_used_all_the_same(data, tmp_path, monkeypatch, caplog):
    def without_daemon(*_, **__):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(filelock.FileLock, "acquire", without_daemon)
    assert "dev" in run(settings_of(data, epochs=0), tmp_path).metrics
    assert "cannot be locked" in caplog.text


def test_a_full_disk_names_the_file(data, tmp_path):
    resource = pytest.importorskip("resource")
    command = [sys.executable, "-B", "-m", "dcrfae.train", f"data.train={data}/toy/dev.conllu"]
    command += ["epochs=1", "prior=ud", "device=cpu", f"data.dev={data}/toy/dev.conllu"]

    def train(out, most):
        def limit():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))

        done = subprocess.run(
            [*command, f"out={out}"], cwd=tmp_path, preexec_fn=limit, capture_output=True, text=True
        )
        assert "Traceback" not in done.stderr
        return done

    assert train("first", resource.RLIM_INFINITY).returncode == 0  # and now all is compiled
    done = train("small", 1000)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].endswith("File too large: 'small/checkpoint'")
    done = train("run", (tmp_path / "first/model").stat().st_size + 1000)
    assert done.returncode == 0 and "the curves in run/events" in done.stderr
    assert json.loads((tmp_path / "run/metrics.json").read_text())["train_seconds"] > 0


def test_a_terminated_parse_leaves_no_draft(model_file, tmp_path):
    command = [sys.executable, "-m", "dcrfae.parse", f"model={model_file}", "input=-", "output=o"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE) as process:
        while process.poll() is None and not list(tmp_path.glob(".*.part")):
            time.sleep(0.05)
        time.sleep(0.2)
        process.terminate()
        assert process.wait() == 143
    assert not list(tmp_path.iterdir())


def test_a_run_that_diverges_says_so(small, tmp_path, caplog):
    assert "lower lr" in refusal("train", "lr=1e38", "epochs=2", "out=run", cwd=tmp_path)
    assert not (tmp_path / "run/model").exists()
    dcrfae.fit(small, lr=1e9, epochs=2, device="cpu")
    assert "Lower lr" in caplog.text and "Lower mu" not in caplog.text
