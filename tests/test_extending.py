"""A user's own parts, in `fit` and in the commands."""

import shutil
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file
from torch import nn

import dcrfae
from dcrfae import InputError
from dcrfae.core import registry
from dcrfae.runs.run import run
from tests import own_parts
from tests.own_parts import Bilinear, FirstIsRoot, Forget, Likelihood, Suffix
from tests.support import refusal, same_state, started, succeeds, whole
from tests.training.test_resume import killed_at
from tests.training.test_seeds import settings_of

EACH = {
    "encoder": {"encoder": Bilinear, "model": {"encoder_options": {"size": 3}}},
    "model": {"model": Likelihood},
    "prior_term": {"prior": {"name": FirstIsRoot, "at_parse": True}},
    "tag_scheme": {"tags": {"name": Suffix, "options": {"letters": 2}}},
}
DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)]


@pytest.fixture(autouse=True)
def _own_registry(monkeypatch):
    monkeypatch.setattr(registry, "_own", {kind: {} for kind in registry.KINDS})


@pytest.fixture
def registered():
    for part in own_parts.PARTS:
        dcrfae.register(*part)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("kind", EACH)
def test_a_part_trains_at_once_and_is_saved_once_registered(small, kind, device, tmp_path):
    parser = dcrfae.fit(small, epochs=1, variant=Forget, device=device, **EACH[kind])
    with pytest.raises(InputError, match=rf'dcrfae\.register\("{kind}", "my_name", '):
        parser.save(tmp_path / "model")
    assert not list(tmp_path.iterdir())
    dcrfae.register(*next(part for part in own_parts.PARTS if part[0] == kind))
    parser.save(tmp_path / "model")
    loaded = dcrfae.load(tmp_path / "model", device=device)
    assert loaded.parse_corpus(small) == parser.parse_corpus(small)
    assert b"own_parts" not in (tmp_path / "model").read_bytes()
    registry._own[kind].clear()
    with pytest.raises(InputError, match=r"unknown .*imports=\[my_module\]"):
        dcrfae.load(tmp_path / "model")


def test_the_parts_have_their_effects(small):
    ruled = dcrfae.fit(small, epochs=0, **EACH["prior_term"])
    assert {heads[0] for heads in ruled.parse_corpus(small)} == {0}
    assert (
        "at"
        in dcrfae.fit(small, epochs=0, **EACH["tag_scheme"]).steps[-1].classifier.inventory.names
    )
    trainer = started(small, variant=Forget, p=0.4)
    batch = whole(trainer.text)
    noisy = trainer.noise(batch, trainer.noise.keys([0], 1, 0))
    hidden = [(x == 1)[batch.is_word].float() for x in (noisy.classes, noisy.words)]
    assert [x.mean().item() for x in hidden] == pytest.approx([0.4, 0.4], abs=0.04)
    assert torch.stack(hidden).corrcoef()[0, 1].abs() < 0.1
    assert not noisy.classes[~batch.is_word].any()


def test_an_encoder_gets_the_harmonic_start(small):
    def mean_arc_length(**settings):
        trainer = started(small, **{"encoder": Distance, "lr": 0.1} | settings)
        batch = whole(trainer.text)
        trees = dcrfae.trees.TreeDistribution(trainer.model.encoder(batch).detach(), batch.lengths)
        return (trees.marginals() * batch.offsets.abs()).sum()

    class Distance(nn.Module):
        def __init__(self, inventory):
            super().__init__()
            self.slope = nn.Parameter(torch.tensor(1.0))

        def forward(self, batch):
            return self.slope * batch.offsets.abs().expand(batch.grid)

    assert mean_arc_length() < 0.8 * mean_arc_length(**{"model.start_passes": 0})


@pytest.mark.parametrize("has_embedding", [True, False])
def test_feature_corruption_drops_an_encoders_embeddings_or_else_its_scores(small, has_embedding):
    class Ones(nn.Module):
        def __init__(self, inventory):
            super().__init__()
            self.ones = nn.Embedding.from_pretrained(torch.ones(99, 5)) if has_embedding else None

        def forward(self, batch):
            if self.ones is None:
                return torch.ones(batch.grid)
            return self.ones(batch.classes).mean(-1)[:, None].expand(batch.grid)

    trainer = started(small, p=0.3, encoder=Ones)
    batch = whole(trainer.text)
    noisy = trainer.visit(batch, trainer.noise.keys([0], 1, 0)).phi[batch.is_arc]
    assert noisy.mean().item() == pytest.approx(0.7, abs=0.02) and noisy.max() == 1
    assert len(noisy.unique()) == (6 if has_embedding else 2)


@pytest.mark.parametrize(
    "more", [{"encoder": "bilinear", "variant": "wl_fl"}, {"model": "likelihood"}], ids=str
)
def test_seeds_and_resuming_come_for_free(data, registered, more, tmp_path, monkeypatch):
    before = torch.get_rng_state()
    run(settings_of(data, seed=4, **more), tmp_path / "alone")
    assert torch.equal(before, torch.get_rng_state())
    together = settings_of(data, seeds=2, resume=True, **more)
    assert killed_at(12, together, tmp_path / "both", monkeypatch)
    run(together, tmp_path / "both")
    alone, other, same = (
        load_file(tmp_path / f"{n}/model") for n in ("alone", "both/seed_3", "both/seed_4")
    )
    torch.testing.assert_close(same, alone)
    assert not same_state(other, alone)
    with pytest.raises(InputError, match="cannot resume"):
        run(replace(together, epochs=3), tmp_path / "both")


def test_the_commands_see_a_modules_parts(data, tmp_path):
    pytest.importorskip("hydra_plugins.hydra_joblib_launcher")
    shutil.copy(own_parts.__file__, tmp_path / "mine.py")
    with (tmp_path / "mine.py").open("a") as module:
        module.write("import dcrfae\nfor part in PARTS:\n    dcrfae.register(*part)\n")
    given = "imports=[mine]", "+lang=toy", "epochs=1", "tags=suffix", "+tags.options.letters=2"
    swept = "encoder=hashed,bilinear", "variant=forget", "+prior.terms.first_is_root=0.01"
    parallel = "-m", "hydra/launcher=joblib", "hydra.launcher.n_jobs=2"
    done = succeeds("train", *given, *swept, *parallel, "out=a", cwd=tmp_path, DCRFAE_DATA=data)
    assert "no effect" not in done.stderr
    succeeds("train", *given, "model=likelihood", "out=b", cwd=tmp_path, DCRFAE_DATA=data)

    files = "model=[a/*/model,b/model]", f"input={data}/toy/dev.conllu"
    assert "imports=[my_module]" in refusal("parse", *files, cwd=tmp_path)
    parsed = succeeds("parse", *files, f"imports=[{tmp_path}/mine.py]", cwd=tmp_path)
    assert parsed.stdout.count("\troot\t") == 50
    assert "No module named 'nine'" in refusal("train", "imports=[nine]", cwd=tmp_path)


class Flat(Bilinear):
    def forward(self, batch):
        return torch.zeros(3)


class Wild(Forget):
    def __call__(self, batch, random):
        return batch.changed(classes=batch.classes + 99)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"encoder": Flat}, r"Flat must return \[batch, head, child\] scores.*not \[3\]"),
        ({"encoder": nn.Linear(1, 1)}, "give the encoder's class"),
        ({"encoder": Forget}, "it lacks forward"),
        ({"encoder": "bilstm"}, "unknown encoder 'bilstm'"),
        ({"encoder": Bilinear, "model.encoder_options.sise": 1}, "cannot call Bilinear"),
        ({"encoder": Bilinear, "variant": "marginal"}, "needs encoder=hashed"),
        ({"encoder": Bilinear, "model": "convex_mst"}, "needs encoder=hashed"),
        ({"model": Bilinear}, "it lacks loss"),
        ({"variant": Wild}, "must give classes from 1 to"),
    ],
    ids=str,
)
def test_a_part_that_cannot_work_is_told_why(small, settings, cause):
    with pytest.raises(InputError, match=cause):
        dcrfae.fit(small, epochs=1, **settings)


@pytest.mark.parametrize(
    ("kind", "name", "cause"),
    [
        ("corruptions", "mine", "did you mean 'corruption'"),
        ("corruption", "fl", "a name of dcrfae's own"),
        ("corruption", "word", "a name of dcrfae's own"),
        ("corruption", "my.part", "use letters, digits and _"),
    ],
)
def test_register_refuses(kind, name, cause):
    with pytest.raises(InputError, match=cause):
        dcrfae.register(kind, name, Forget)
