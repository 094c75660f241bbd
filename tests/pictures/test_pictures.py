from html.parser import HTMLParser

import pytest
import torch

from dcrfae import config
from dcrfae.pictures.diagram import Diagram, as_text
from dcrfae.word_classes.classifier import Classifier
from tests.support import INPUTS, refusal, started, succeeds, whole


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.elements, self.texts = [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)

    def arcs(self, kind):
        return self.elements.count(("g", {"class": kind}))


def test_the_page_marks_errors_shows_the_model_and_keeps_words_text(model_file, tmp_path):
    gold = "<b>\tDET\t3\nferry\tNOUN\t3\n</svg><script>\tVERB\t0\n&amp;\tPUNCT\t1\n"
    (tmp_path / "<i>.dp").write_text(gold)
    succeeds("show", f"model={model_file}", "gold=<i>.dp", "output=page.html", cwd=tmp_path)
    page = Page(tmp_path / "page.html")
    assert {"<b>", "</svg><script>", "&amp;", "1: 2 of 3 right", "<root>"} <= set(page.texts)
    assert not {"b", "i", "script", "link", "img"} & {tag for tag, _ in page.elements}
    assert [page.arcs(kind) for kind in ("arc", "wrong", "gold", "unscored")] == [2, 1, 1, 1]
    assert "left=DET right=NOUN, head on the right, distance 1" in page.texts


def test_without_a_model_the_files_own_trees_are_drawn(tmp_path):
    succeeds("show", f"input={INPUTS / 'clean.conllu'}", "sentences=1", cwd=tmp_path)
    assert Page(tmp_path / "dcrfae.html").arcs("arc") == 4
    assert "nothing to show" in refusal("show", cwd=tmp_path)


def test_a_tree_as_text():
    diagram = Diagram(["a", "b", "c", "d"], ["D", "J", "N", "V"], [3, 3, 4, 0], [True] * 4, {2: 0})
    assert as_text(diagram).splitlines() == [
        "┌───> D a",
        "│ ┌─> J b   ✗ gold head: ROOT",
        "└─┼─> N c",
        "  └── V d",
    ]


def test_features_are_named_for_what_they_read(small):
    trainer = started(small)
    batch, features = whole(trainer.text), trainer.model.encoder.features
    names = [f"T{number}" for number in range(features.classes)]
    arcs = batch.arcs
    (arc, *_) = ((arcs.head == 8) & (arcs.child == 1)).nonzero()
    tags = batch.classes[arcs.row[arc]][0].tolist()
    assert features.name(int(features(batch)[arc, 5]), names) == (
        f"left=T{tags[1]} right=T{tags[8]} before_right=T{tags[7]}, "
        "head on the right, distance 6-10"
    )


def test_the_summary_is_theta(small):
    summary = started(small).model.summary(
        0, Classifier.fit(small, config.compose().tags).inventory
    )
    assert summary.heads == ["<root>", *summary.children]
    assert torch.tensor(summary.theta).sum(1).tolist() == pytest.approx([1] * len(summary.heads))
