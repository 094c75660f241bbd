"""From plain text to a parser, and python -m dcrfae.tag."""

import json
import re

import pytest

import dcrfae
from tests.oracles import is_tree
from tests.support import succeeds

RUNNING = 'Mr. Gull left at 3.30. "Why?" she\nasked, at once.\n\nA title\n\nIt isn\'t late.\n'


def sentences(corpus):
    return [" ".join(corpus.forms[span]) for span in corpus.spans()]


def test_running_text_is_split(tmp_path):
    (tmp_path / "text.txt").write_text(RUNNING)
    found = sentences(dcrfae.read(tmp_path / "text.txt", format="raw"))
    assert " ".join(found[:-2]) == 'Mr . Gull left at 3.30 . " Why ? " she asked , at once .'
    assert found[0].startswith("Mr . Gull") and found[-2:] == ["A title", "It isn't late ."]


@pytest.mark.parametrize(("text", "hint"), [(RUNNING, True), ("Dr. Gull left .\nWhy ?\n", False)])
def test_untokenised_text_gets_a_hint(text, hint, tmp_path, caplog):
    (tmp_path / "text.txt").write_text(text)
    dcrfae.read(tmp_path / "text.txt")
    assert ("format=raw" in caplog.text) == hint


def test_from_a_text_file_to_parses_and_classes(small, data, tmp_path):
    (tmp_path / "corpus.txt").write_text("\n".join(sentences(small)))
    (tmp_path / "new.txt").write_text(RUNNING)
    files = "data.train=corpus.txt", "format=raw", f"data.dev={data}/toy/dev.conllu"
    done = succeeds("train", *files, "+preset=raw", "seeds=2", "out=run", cwd=tmp_path)
    assert "Two seeds agree on" in done.stdout
    accuracy = json.loads((tmp_path / "run/metrics.json").read_text())["dev"]["all"]
    assert f"{accuracy:.2f}" in done.stdout
    arguments = "model=run/model", "input=new.txt", "format=raw"
    succeeds("parse", *arguments, "output=new.conllu", cwd=tmp_path)
    parsed = dcrfae.read(tmp_path / "new.conllu")
    assert all(is_tree(map(int, parsed.heads[span])) for span in parsed.spans())
    assert "# text = It isn't late.\n" in (tmp_path / "new.conllu").read_text()

    done = succeeds("tag", *arguments, "output=classes.conllu", cwd=tmp_path)
    classes = dcrfae.read(tmp_path / "classes.conllu")
    assert classes.forms == parsed.forms and "many-to-one" not in done.stdout
    assert all(re.fullmatch(r"C\d+|PUNCT", name) for name in classes.xpos)


def test_classes_are_listed_and_scored(data, tmp_path):
    source = data / "toy/train.conllu"
    arguments = f"input={source}", "tags=brown", "tags.classes=12", "output=out.conllu"
    listing, scores = succeeds("tag", *arguments, cwd=tmp_path).stdout.split("\n\n")
    assert len(listing.splitlines()) == 13 and " the" in listing
    assert float(re.search(r"many-to-one accuracy ([\d.]+), V-measure", scores)[1]) > 85
    before, after = dcrfae.read(source), dcrfae.read(tmp_path / "out.conllu")
    assert (after.upos, after.heads) == (before.upos, before.heads) and len(set(after.xpos)) == 13
