import gc
import logging
import os
from pathlib import Path

import pytest
import torch

import dcrfae
from dcrfae.corpus import synthetic
from dcrfae.corpus.corpus import Corpus
from tests.support import write_conllu

_DATA = os.environ.get("DCRFAE_DATA")


def pytest_collection_finish():
    gc.freeze()  # so that no collection walks through PyTorch's modules again


def pytest_runtest_setup(item):
    if item.get_closest_marker("cuda") and not torch.cuda.is_available():
        pytest.skip("needs a CUDA device")


@pytest.fixture(scope="session", autouse=True)
def _hide_treebanks():
    """Only tests that ask for them see them. Not done on import: parallel workers start later."""
    os.environ.pop("DCRFAE_DATA", None)


@pytest.fixture(scope="session")
def treebanks():
    """Finds a folder such as `han2019`: DCRFAE_DATA is that folder, its sibling or its parent."""

    def find(name):
        if not _DATA:
            pytest.skip("needs real treebanks, and DCRFAE_DATA is not set")
        root = Path(_DATA).resolve()
        for folder in (root / name, root.parent / name):
            if folder.is_dir():
                return folder
        pytest.skip(f"needs {name} in or beside DCRFAE_DATA")

    return find


@pytest.fixture(scope="session")
def small():
    """300 synthetic sentences: two batches."""
    return Corpus.of(synthetic.sentences("train")[:300])


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """A folder for DCRFAE_DATA, with one language: `toy`."""
    root = tmp_path_factory.mktemp("data")
    (root / "toy").mkdir()
    for split, size in (("train", 300), ("dev", 50), ("test", 50)):
        write_conllu(root / "toy" / f"{split}.conllu", synthetic.sentences(split)[:size])
    return root


@pytest.fixture(scope="session")
def model_file(small, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model"
    dcrfae.fit(small, epochs=2, prior="ud", device="cpu").save(path)
    return path


@pytest.fixture
def commands_in_process(monkeypatch):
    """Undoes what Hydra does to logging when a command runs in the test's own process."""
    monkeypatch.setattr(logging.root, "handlers", list(logging.root.handlers))
    yield
    logging.getLogger("dcrfae").setLevel(logging.NOTSET)


@pytest.fixture(scope="session")
def universal_file(small, tmp_path_factory):
    """Of `+preset=universal`, which was given the first five sentences as annotated."""
    path = tmp_path_factory.mktemp("universal") / "model"
    dcrfae.fit(small[:60], annotated=small[:5], preset="universal").save(path)
    return path


@pytest.fixture(scope="session")
def words_file(small, tmp_path_factory):
    """The same, but of a parser that predicts its tags."""
    path = tmp_path_factory.mktemp("words") / "model"
    dcrfae.fit(small[:60], annotated=small[:5], preset="universal", tags="predicted").save(path)
    return path
