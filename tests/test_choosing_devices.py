"""Every way in which `device=` and `trees=` are resolved, on a pretended GPU."""

import sys
import warnings
from types import SimpleNamespace

import pytest
import torch

import dcrfae
from dcrfae import InputError, config
from dcrfae.pipeline.training import prepare
from dcrfae.trees import backends, devices, on_host
from dcrfae.trees.backends import numba
from dcrfae.trees.backends.checked import OPERATIONS
from dcrfae.trees.devices import choose_device

REAL = "dcrfae.trees.backends.triton"
CUDA = torch.device("cuda")
CACHED = devices._driver_problem, devices._pytorch_problem, backends.triton_problem, backends.choose


@pytest.fixture
def machine(monkeypatch):
    """Two GPUs whose tensors are really the CPU's, and a Triton that is really numba."""
    triton = SimpleNamespace(ONLY_DEVICE="cuda", argmax=numba.argmax, sums=numba.sums)
    triton.length_with_same_kernel = pytest.importorskip(REAL).length_with_same_kernel
    state = SimpleNamespace(triton=triton, error=None)
    named, ones, to = backends._named, torch.ones, torch.Tensor.to

    def on_gpu(*shape, device=None, **options):
        if device is not None and device.type == "cuda" and state.error:
            warnings.warn("many\nlines", stacklevel=1)
            raise state.error
        return ones(*shape, **options)

    def moved(tensor, *arguments, **options):
        is_move = arguments and getattr(arguments[0], "type", None) == "cuda"
        return tensor if is_move else to(tensor, *arguments, **options)

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch, "ones", on_gpu)
    monkeypatch.setattr(torch.Tensor, "to", moved)
    monkeypatch.setattr(backends, "_named", lambda n: triton if n == "triton" else named(n))
    state.named = named
    for function in CACHED:
        function.cache_clear()
    yield state
    for function in CACHED:
        function.cache_clear()


def failing(*_):
    raise RuntimeError("Failed to find C compiler.\nMore.")


def test_auto_takes_a_gpu_that_passes_the_check(machine):
    assert choose_device("auto") == choose_device("auto", "triton") == (CUDA, None)
    assert backends.automatic(CUDA) == "triton"
    assert backends.choose("auto", CUDA).triton is machine.triton
    assert choose_device("cpu") == choose_device("auto", "numba") == (devices.CPU, None)


def test_parallel_jobs_take_the_gpus_in_turn(machine):
    for name, expected in (("auto", [0, 1, 0]), ("cuda", [0, 1, 0]), ("cuda:1", [1, 1, 1])):
        assert [choose_device(name, job=job).device.index for job in range(3)] == expected


@pytest.mark.parametrize("fault", ["compiler", "heads", "sums", "missing"])
def test_without_working_kernels_the_cpu_finds_the_trees(machine, fault, monkeypatch, caplog):
    reason = "Triton's kernels disagree with the CPU's on this GPU"
    if fault == "compiler":
        machine.triton.argmax = failing
        reason = "Triton cannot compile or run its kernels (Failed to find C compiler.)"
    elif fault == "heads":
        machine.triton.argmax = lambda scores, lengths: numba.argmax(-scores, lengths)
    elif fault == "sums":
        machine.triton.sums = lambda scores, *rest: numba.sums(1.01 * scores, *rest)
    else:
        monkeypatch.setattr(backends, "_named", machine.named)
        monkeypatch.delitem(sys.modules, "dcrfae.trees.backends.triton", raising=False)
        monkeypatch.setitem(sys.modules, "dcrfae.trees.gpu", None)
        reason = "Triton is not installed"
    assert choose_device("auto") == (devices.CPU, reason)
    assert choose_device("cuda").device == choose_device("auto", "torch_struct").device == CUDA
    assert backends.choose("auto", CUDA) is on_host
    assert caplog.messages == [f"Warning: trees are found on the CPU, since {reason}"]
    with pytest.raises(InputError, match="trees=triton"):
        choose_device("cuda", "triton")


def test_a_gpu_that_pytorch_cannot_use_gets_one_line(machine, recwarn):
    machine.error = RuntimeError("CUDA error: no kernel image is available\nMore.")
    device, reason = choose_device("auto")
    assert device == devices.CPU and "no kernel image" in reason and "\n" not in reason
    for name, backend in (("cuda", "auto"), ("auto", "triton")):
        with pytest.raises(InputError, match=r"^[^\n]*no kernel image[^\n]*$"):
            choose_device(name, backend)
    assert not recwarn


def test_an_old_driver_is_named(machine, monkeypatch, recwarn):
    def is_available():
        warnings.warn("CUDA initialization: The driver is too old. Please update", stacklevel=1)
        return False

    monkeypatch.setattr(torch.cuda, "is_available", is_available)
    assert "cannot start CUDA (The driver is too old)" in choose_device("auto").reason
    with pytest.raises(InputError, match="device=cuda:0, but PyTorch cannot start CUDA"):
        choose_device("cuda:0")
    assert not recwarn


def test_no_gpu(machine, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose_device("auto", host_work="any") == (devices.CPU, "PyTorch finds no GPU")
    with pytest.raises(InputError, match="trees=triton, but PyTorch finds no GPU"):
        choose_device("auto", "triton")


@pytest.mark.parametrize(
    ("name", "backend", "cause"),
    [
        ("cuda:2", "auto", "no such CUDA device"),
        ("cuda", "numba", "runs on cpu only"),
        ("cpu", "triton", "runs on cuda only"),
        ("cuda:x", "auto", "unknown device"),
    ],
)
def test_refusals(machine, name, backend, cause):
    with pytest.raises(InputError, match=cause):
        choose_device(name, backend)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"preset": "best"}, "valence"),
        ({"model": "neural_dmv"}, "valence"),
        ({"stages": [{"model": "dmv"}]}, "valence"),
        ({"trees": {"projective": False}}, "crossing arcs"),
        ({"model": "convex_mst"}, "regression"),
    ],
    ids=str,
)
def test_work_that_would_wait_for_the_host_stays_there(machine, small, settings, reason, caplog):
    caplog.set_level("INFO")
    assert prepare(small, config.compose(**settings)).trees.trainer.model.device == devices.CPU
    assert "device=cpu trees=numba (" in caplog.messages[0] and reason in caplog.messages[0]


def test_a_parser_with_valence_loads_on_the_cpu(machine, small, tmp_path, caplog):
    dcrfae.fit(small, model="dmv", epochs=1).save(tmp_path / "model")
    caplog.set_level("INFO")
    dcrfae.load(tmp_path / "model")
    assert caplog.messages[-1].endswith(
        "parses on the CPU: trees with valence are found on the CPU"
    )


def test_the_copying_back_end_gives_the_cpus_results():
    scores, lengths = torch.randn(2, 5, 5), torch.tensor([4, 2])
    assert torch.equal(on_host.argmax(scores, lengths), numba.argmax(scores, lengths))
    torch.testing.assert_close(
        on_host.sums(scores, lengths, True), numba.sums(scores, lengths, True)
    )


@pytest.mark.parametrize(("words", "dtype"), [(30, "float32"), (90, "float32"), (9, "float64")])
@pytest.mark.parametrize("operation", OPERATIONS)
def test_each_kernel_is_checked_before_its_first_use(machine, operation, words, dtype, caplog):
    """Only the kernel for this operation, length and type is wrong."""
    dtype, run, kind = (
        getattr(torch, dtype),
        OPERATIONS[operation],
        machine.triton.length_with_same_kernel,
    )

    def spoiled(scores, name):
        is_wrong = (name, kind(scores.shape[1] - 1), scores.dtype) == (
            operation,
            kind(words),
            dtype,
        )
        return -scores if is_wrong else scores

    machine.triton.argmax = lambda scores, lengths: numba.argmax(spoiled(scores, "argmax"), lengths)
    machine.triton.sums = lambda scores, lengths, arcs: numba.sums(
        spoiled(scores, "marginals" if arcs else "log_partition"), lengths, arcs
    )
    batch = torch.randn(1, words + 1, words + 1, dtype=dtype), torch.tensor([words])
    for _ in range(2):
        torch.testing.assert_close(run(backends.choose("auto", CUDA), *batch), run(numba, *batch))
    assert len(caplog.messages) == 1 and "disagree" in caplog.text
    with pytest.raises(InputError, match="trees=triton, but Triton's kernels disagree"):
        run(backends.choose("triton", CUDA), *batch)


def test_the_checked_lengths_launch_the_kernels_of_all_others(monkeypatch):
    triton, launched = pytest.importorskip(REAL), []

    def note(scores, counts, charts, *_, **options):
        launched.append((charts.dtype, options))

    monkeypatch.setattr(triton.eisner, "kernel", {(1,): note})
    for words in range(1, 130):
        for own in (words, triton.length_with_same_kernel(words)):
            triton.argmax(torch.zeros(1, own + 1, own + 1), torch.tensor([own]))
        assert launched[-1] == launched[-2]
