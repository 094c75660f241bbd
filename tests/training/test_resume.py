"""A run that is killed goes on, and no run destroys another's work."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import replace
from itertools import count

import filelock
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from dcrfae import InputError, config
from dcrfae.runs.run import run
from dcrfae.steps import weights
from tests.support import refusal, succeeds


class Killed(BaseException):
    pass


@pytest.fixture
def settings(data):
    files = {split: str(data / f"toy/{split}.conllu") for split in ("train", "dev")}
    # With so small a table, swapped tags' features share slots.
    model = {"hash_bits": 12, "start_passes": 1}
    return config.compose(variant="wl_fl", epochs=2, device="cpu", data=files, model=model)


def outcome(folder):
    events = EventAccumulator(str(folder)).Reload()
    curves = {
        name: [(point.step, point.value) for point in events.Scalars(name)]
        for name in events.Tags()["scalars"]
        if name != "time/seconds"
    }
    names = sorted(path.name[:6] for path in folder.iterdir())
    dev = json.loads((folder / "metrics.json").read_text())["dev"]
    return (folder / "model").read_bytes(), dev, curves, names


def killed_at(moment, settings, folder, monkeypatch):
    """Stop the run before its n-th change to the folder's files. False if it has fewer."""
    changes = count()

    def dying(original):
        def change(*arguments, **options):
            if next(changes) >= moment:
                raise Killed
            return original(*arguments, **options)

        return change

    with monkeypatch.context() as patch:
        for name in ("replace", "unlink"):
            patch.setattr(os, name, dying(getattr(os, name)))
        try:
            run(settings, folder)
        except Killed:
            return True
    return False


@pytest.mark.parametrize("over_another_run", [False, True])
def test_stopped_at_every_write_it_ends_as_an_unbroken_run(
    settings, over_another_run, tmp_path, monkeypatch
):
    run(settings, tmp_path / "unbroken")
    expected = outcome(tmp_path / "unbroken")
    settings = replace(settings, overwrite=over_another_run)
    for moment in count():
        folder = tmp_path / str(moment)
        if over_another_run:
            run(replace(settings, seed=9, epochs=0), folder)
        if not killed_at(moment, settings, folder, monkeypatch):
            break
        run(replace(settings, resume=True), folder)
        assert outcome(folder) == expected, moment
    assert moment > 10


def test_a_sweep_goes_on_after_sigkill(data, tmp_path):
    sweep = ["-m", "+lang=toy", "device=cpu", "seed=0,1", "epochs=30"]
    succeeds("train", *sweep, "out=unbroken", cwd=tmp_path, DCRFAE_DATA=data)
    with subprocess.Popen(
        [sys.executable, "-m", "dcrfae.train", *sweep, "out=killed"],
        cwd=tmp_path,
        env=os.environ | {"DCRFAE_DATA": str(data)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as process:
        third_epochs = (line for line in process.stderr if line.startswith(b"epoch 3/"))
        next(third_epochs), next(third_epochs)
        process.send_signal(signal.SIGKILL)
    done = succeeds("train", *sweep, "out=killed", "resume=true", cwd=tmp_path, DCRFAE_DATA=data)
    assert "finished already" in done.stderr and "Resuming after epoch" in done.stderr
    assert done.stdout.count("accuracy") == 2
    for job in (tmp_path / "unbroken").glob("[01]_*"):
        assert outcome(job) == outcome(tmp_path / "killed" / job.name)


def test_an_unfinished_run_is_not_mistaken_for_another(settings, data, tmp_path, monkeypatch):
    assert killed_at(7, settings, tmp_path, monkeypatch)
    checkpoint = (tmp_path / "checkpoint").read_bytes()
    resume = replace(settings, resume=True)
    other_text = replace(settings.data, train=str(data / "toy/test.conllu"))
    for wrong, cause in (
        (settings, "unfinished run; add resume=true"),
        (replace(resume, mu=0.5), r"it has mu=0\.3, not 0\.5"),
        (replace(resume, data=other_text), "trained on other sentences"),
    ):
        with pytest.raises(InputError, match=cause):
            run(wrong, tmp_path)
    with filelock.FileLock(tmp_path / ".lock"), pytest.raises(InputError, match="another run"):
        run(resume, tmp_path)
    assert (tmp_path / "checkpoint").read_bytes() == checkpoint
    (tmp_path / "checkpoint").write_bytes(checkpoint[:-8])
    with pytest.raises(InputError, match="checkpoint is truncated"):
        run(resume, tmp_path)


def test_resume_needs_a_folder(tmp_path):
    assert "needs out=" in refusal("train", "resume=true", cwd=tmp_path)


@pytest.mark.parametrize("key", ["tags.words", "model.weights"])
def test_a_file_that_has_changed_under_its_name_is_named(key, data, tmp_path):
    path = tmp_path / "file"
    before, after = b"NOUN boat\n", b"NOUN boat harbour\n"
    if key == "model.weights":
        before = weights.path_of(with_tagger=False).read_bytes()
        after = before[:-1] + bytes([before[-1] ^ 1])
    keys = {"data.train": str(data / "toy/dev.conllu"), key: str(path), "resume": True}
    settings = config.compose(
        preset="universal", tags="predicted" if key == "tags.words" else "upos", **keys
    )
    path.write_bytes(before)
    run(settings, tmp_path / "run")
    path.write_bytes(after)
    with pytest.raises(InputError, match=f"what {key} names has changed"):
        run(settings, tmp_path / "run")
