"""The trainer on a device other than the CPU."""

import json
from collections import defaultdict

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

import dcrfae
from dcrfae import config
from dcrfae.corpus import synthetic
from dcrfae.parts.batch import Batch
from dcrfae.trees import backends
from tests.support import started, succeeds, whole

SETTINGS = [
    {"variant": "fl", "prior": {"name": "ud", "at_parse": True}},
    {"variant": "wl_fl", "regularizer": "penalty", "tags": "fine"},
    {"variant": "da", "em": "soft", "model": {"start": "uniform_root"}},
    {"model.templates": [["head.word", "child.suffix2"], ["between", "head", "punctuation"]]},
    {"variant": "marginal", "prior": "strong", "tags": "ud"},
]
OTHERS = [{"preset": "best"}, *({"model": model} for model in config.options("model"))]


class OneDevice(TorchDispatchMode):
    """Meta tensors accept some mixtures that CUDA refuses; this refuses them all.

    As on CUDA, scalars, copies and indices may come from the host.
    """

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        name = function.overloadpacket.__name__
        checked = (args[:1], args[2:]) if name.startswith(("index_put", "_index_put")) else args
        if name not in ("copy_", "index"):
            tensors = [t for t in tree_leaves((checked, kwargs)) if torch.is_tensor(t) and t.dim()]
            assert len({t.device for t in tensors}) <= 1, f"{function} mixes devices"
        elif name == "index":
            assert args[0].is_meta or not any(i.is_meta for i in args[1] if i is not None)
        return function(*args, **(kwargs or {}))


def test_the_check_catches_a_mixture():
    on_meta = torch.zeros(2, dtype=torch.int64, device="meta")
    with OneDevice(), pytest.raises(AssertionError, match="mixes devices"):
        torch.zeros(2).index_select(0, on_meta)


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_a_step_stays_on_its_device_and_never_reads_from_it(small, settings):
    """Meta tensors hold no data, so a synchronisation fails too."""
    trainer = started(small, data={"max_length": 3}, **settings)
    model, meta = trainer.model.to("meta"), torch.device("meta")
    trainer.fused = None
    trainer.text = trainer.text.select(whole(trainer.text, count=3).chosen[0])
    keys = trainer.noise.keys([0], 1, 0)
    with OneDevice():
        batch = Batch.of(trainer.text, whole(trainer.text).chosen, meta)
        trainer.start(None)
        totals = trainer.encoder_step(batch, keys, model.encoder.optimizer(0.1, 1))
        trainer.decoder_pass(keys)
        results = (
            totals,
            model.distribution(batch).scores,
            model.viterbi_loss(batch),
            model.decoder.theta.log_counts,
        )
    assert all(result.is_meta for result in results)


class Operations(TorchDispatchMode):
    """Lists what would be launched on a device: all but views and uninitialised memory."""

    def __init__(self):
        super().__init__()
        self.launched, self.blocking = [], []

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        result, name = function(*args, **(kwargs or {})), function.overloadpacket.__name__
        given = [t for t in tree_leaves(args) if torch.is_tensor(t) and t.dim()]
        if any(torch.is_tensor(t) and t.is_meta for t in tree_leaves(result)):
            if not function.is_view and "empty" not in name:
                self.launched.append(name)
            if any(t.is_cpu for t in given) and not (kwargs or {}).get("non_blocking"):
                self.blocking.append(name)
        return result


def test_the_count_sees_a_blocking_copy():
    with Operations() as seen:
        torch.ones(2).to("meta", non_blocking=True).view(-1)[torch.tensor([0])]
        torch.ones(2).to("meta")
    assert seen.launched == ["_to_copy", "index", "_to_copy"]
    assert seen.blocking == ["index", "_to_copy"]


@pytest.mark.parametrize("variant", ["crfae", "da", "wl", "fl"])
def test_a_mini_batch_is_at_most_150_operations_with_no_blocking_copy(small, variant, monkeypatch):
    """On meta tensors, with a stand-in for each of Triton's kernels. Reading one would fail."""
    triton, counts = pytest.importorskip("dcrfae.trees.backends.triton"), []
    kernel = defaultdict(lambda: lambda scores, *_, **__: scores.zero_())
    for module in (triton.eisner, triton.inside_outside):
        monkeypatch.setattr(module, "kernel", kernel)
    for seeds in (1, 15):
        trainer = started(small, variant=variant, prior="ud", tags="xpos", seeds=seeds)
        trainer.fused, model = None, trainer.model.to("meta")
        keys, optimizer = trainer.noise.keys(trainer.seeds, 1, 0), model.encoder.optimizer(0.1, 1)
        with monkeypatch.context() as on_gpu:
            on_gpu.setattr(backends, "choose", lambda *_: triton)
            for _ in range(2):  # the first makes tables that are kept
                with Operations() as seen:
                    trainer.encoder_step(next(trainer.shuffled(200, 1, 0)), keys, optimizer)
        assert not seen.blocking and seen.launched.count("zero_") >= 2
        counts.append(len(seen.launched))
    assert counts[0] == counts[1] <= 150


@pytest.mark.cuda
@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_cuda_has_the_features_noise_and_scores_of_the_cpu(small, settings):
    visits = []
    for device in ("cpu", "cuda"):
        trainer = started(small, device=device, **settings)
        batch = Batch.of(trainer.text, whole(trainer.text).chosen, trainer.model.device)
        visits.append(trainer.visit(batch, trainer.noise.keys([0], 1, 0)))
    on_cpu, on_cuda = visits
    assert on_cuda.y.arcs.is_cuda
    assert torch.equal(on_cpu.output.child_classes, on_cuda.output.child_classes.cpu())
    torch.testing.assert_close(on_cpu.phi, on_cuda.phi.cpu(), atol=1e-4, rtol=0)
    torch.testing.assert_close(
        on_cpu.log_theta.arcs, on_cuda.log_theta.arcs.cpu(), atol=1e-4, rtol=0
    )


@pytest.mark.cuda
@pytest.mark.parametrize("settings", SETTINGS + OTHERS, ids=str)
def test_a_model_trained_on_cuda_parses_alike_on_the_cpu(small, settings, tmp_path):
    parser = dcrfae.fit(small, device="cuda", epochs=2, **settings)
    parser.save(tmp_path / "model")
    on_cpu, dev = dcrfae.load(tmp_path / "model", device="cpu"), synthetic.splits()["dev"]
    pairs = zip(parser.parse_corpus(dev), on_cpu.parse_corpus(dev), strict=True)
    assert sum(ours == theirs for ours, theirs in pairs) > 0.95 * len(dev)  # ties may differ


@pytest.mark.cuda
@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_a_step_on_cuda_never_waits_for_the_device(small, settings):
    trainer = started(small, device="cuda", trees="triton", **settings)
    optimizer = trainer.model.encoder.optimizer(0.1, 1)
    try:
        for mode in ("default", "error"):  # the first step compiles
            torch.cuda.set_sync_debug_mode(mode)
            batch = Batch.of(trainer.text, whole(trainer.text).chosen, trainer.model.device)
            totals = trainer.encoder_step(batch, trainer.noise.keys([0], 1, 0), optimizer)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert totals.isfinite().all()


@pytest.mark.cuda
def test_the_command_trains_on_cuda_by_default(data, tmp_path):
    done = succeeds(
        "train",
        f"data.train={data}/toy/train.conllu",
        f"data.dev={data}/toy/dev.conllu",
        "epochs=2",
        "prior=ud",
        "out=run",
        cwd=tmp_path,
    )
    assert done.stderr.splitlines()[0].endswith("device=cuda trees=triton")
    assert json.loads((tmp_path / "run/metrics.json").read_text())["dev"]["all"] > 70
    succeeds("parse", "model=run/model", "input=-", "format=pos", stdin="a/DET", cwd=tmp_path)


@pytest.mark.cuda
def test_without_a_c_compiler_auto_takes_the_cpu_and_cuda_copies_to_it(tmp_path):
    broken = {"CC": "/no/such/compiler", "TRITON_CACHE_DIR": tmp_path / "cache", "cwd": tmp_path}
    said = succeeds("train", "epochs=1", "out=auto", **broken).stderr
    assert "device=cpu trees=numba (Triton cannot compile" in said
    said = succeeds("train", "epochs=1", "out=cuda", "device=cuda", **broken).stderr
    assert "device=cuda trees=numba" in said and said.count("trees are found on the CPU") == 1
    scores = (json.loads((tmp_path / f"{n}/metrics.json").read_text()) for n in ("auto", "cuda"))
    assert next(scores)["dev"] == pytest.approx(next(scores)["dev"], abs=3)


@pytest.mark.cuda
def test_parsers_on_two_devices_vote_together(small, data, tmp_path):
    for name, settings in (("a", {"preset": "best"}), ("b", {"prior": "ud", "epochs": 2})):
        dcrfae.fit(small, **settings).save(tmp_path / f"{name}.model")
    files = f"model={tmp_path}/*.model", f"input={data}/toy/dev.conllu"
    mixed, on_cpu = (
        succeeds("parse", *files, f"device={d}", cwd=tmp_path) for d in ("auto", "cpu")
    )
    assert "a.model parses on the CPU" in mixed.stderr and "b.model" not in mixed.stderr
    assert mixed.stdout == on_cpu.stdout
