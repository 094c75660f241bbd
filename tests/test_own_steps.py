"""A user's own steps and decoders, and what a user's encoder sees and saves."""

import pytest
import torch
from torch import nn

import dcrfae
from dcrfae import InputError
from dcrfae.core import registry
from dcrfae.parts.decoders.decoder import Output
from tests.own_parts import Bilinear, HeadGloss
from tests.support import conllu, parse, same_state, started, succeeds, whole, write_conllu
from tests.test_examples import EXAMPLES


@pytest.fixture(autouse=True)
def _own_registry(monkeypatch):
    monkeypatch.setattr(registry, "_own", {kind: {} for kind in registry.KINDS})


class LookUp:
    """A tagger that knows its training words."""

    provides = ("upos",)

    def __init__(self, tags, seen):
        self.tags, self.seen = tags, seen

    @classmethod
    def fit(cls, data, options, progress, start):
        return cls(dict(zip(data.annotated.forms, data.annotated.upos, strict=True)), data.text)

    def __call__(self, corpus):
        return corpus.with_columns(upos=[self.tags.get(form, "NOUN") for form in corpus.forms])

    def state(self):
        return self.tags, {}

    @classmethod
    def from_state(cls, fields, tensors):
        return cls(fields, None)


def test_a_step_after_the_parser_gets_drafts_keep_and_saving(small, tmp_path):
    dcrfae.register("step", "gloss", HeadGloss)
    reports, keys = [], {"steps": ["gloss"], "step_options": {"gloss": {"mark": "on"}}}
    parser = dcrfae.fit(small[:30], epochs=1, callback=reports.append, **keys)
    assert {"epoch": 0, "step": 1, "gloss/loss": 0.5} in reports
    assert parser.steps[-1].own.heads == parser.process(small[:30]).heads != small[:30].heads
    parser.save(tmp_path / "model")

    path = conllu(tmp_path / "in.conllu", "gulls/NOUN/2/nsubj left/VERB/0/root")
    dcrfae.read(path).with_columns({"misc.Gloss": ["mine", "_"]}).write(path)
    for _ in range(2):
        kept = dcrfae.read(parse(tmp_path / "model", path, path, keep=True))
        assert kept.column("misc.Gloss") == ["mine", "on0"]
        assert kept[0].draft.guessed == {"misc.Gloss": [1]}
    with pytest.raises(InputError, match="would be lost"):
        parse(tmp_path / "model", path, path)


@pytest.mark.parametrize("preset", ["universal", None])
def test_a_step_before_the_parser_can_give_it_tags_and_sees_no_head(preset, small):
    parser = dcrfae.fit(
        small[40:140].without_tags(),
        annotated=small[:40],
        preset=preset,
        steps=[LookUp],
        prior="ud",
        epochs=1,
    )
    assert not any(step.name == "tagger.v1" for step in parser.steps)
    assert dcrfae.score(small[200:], parser.process(small[200:].without_tags()))["all"] > 80
    tagged = dcrfae.fit(small[40:60], annotated=small[:5], preset=preset, steps=[LookUp], epochs=1)
    seen = tagged.steps[0].own.seen
    assert {*seen.heads, *seen.relations, *seen.column("deps")} == {"_"}


def test_the_commands_take_a_step(small, tmp_path):
    lemmas = [form.upper() for form in small[:9].forms]
    write_conllu(tmp_path / "few.conllu", small[:9].with_columns(lemma=lemmas))
    imports = f"imports=[{EXAMPLES / 'lemma_step.py'}]"
    keys = "data.annotated=few.conllu", "+preset=universal", "+step_options.lemmas.least=1"
    succeeds("train", imports, "steps=[lemmas]", *keys, "out=run", cwd=tmp_path)
    succeeds(
        "parse", imports, "model=run/model", "input=few.conllu", "output=o.conllu", cwd=tmp_path
    )
    assert dcrfae.read(tmp_path / "o.conllu").column("lemma") == lemmas
    with pytest.raises(InputError, match=r"unknown step 'lemmas'.*imports="):
        dcrfae.load(tmp_path / "run/model")


@pytest.mark.parametrize(
    ("changes", "keys", "cause"),
    [
        ({"provides": ("form",)}, {}, "names the column 'form'"),
        ({"__call__": lambda self, corpus: corpus[:1]}, {}, "with the same words"),
        ({}, {"step_options": {"odd": {"mrak": "x"}}}, "step_options.odd.mrak"),
    ],
)
def test_a_wrong_step_gets_one_line(changes, keys, cause, small):
    dcrfae.register("step", "odd", type("Odd", (HeadGloss,), changes))
    with pytest.raises(InputError, match=cause):
        dcrfae.fit(small[:9], epochs=0, steps=["odd"], **keys)


class Classes(nn.Module):
    """The paper's decoder, as a module."""

    def __init__(self, inventory):
        super().__init__()
        self.logits = nn.Parameter(torch.zeros(len(inventory), len(inventory)))

    def forward(self, batch):
        return self.logits.log_softmax(1)[batch.classes[:, :, None], batch.classes[:, None]]


def test_a_decoders_steps_approach_the_closed_form_of_the_papers(small):
    ours = started(small, decoder=Classes, model={"decoder_steps": 400}, seeds=2)
    theirs, batch = started(small, seeds=2), whole(ours.text, 2, 20)
    found, expected = (own.model.decoder.forward(Output.clean(batch)) for own in (ours, theirs))
    torch.testing.assert_close(
        found.arcs.exp()[batch.is_arc], expected.arcs.exp()[batch.is_arc], atol=0.01, rtol=0
    )


def test_a_decoder_is_saved_beside_an_encoder(small, tmp_path, caplog):
    dcrfae.register("decoder", "classes", Classes)
    dcrfae.register("encoder", "bilinear", Bilinear)
    keys = {"decoder": "classes", "encoder": "bilinear", "model": {"valence": True, "average": 2}}
    parser = dcrfae.fit(small[:50], variant="wl", tags="xpos", epochs=2, **keys)
    parser.save(tmp_path / "model")
    assert dcrfae.load(tmp_path / "model").annotate_corpus(small) == parser.annotate_corpus(small)
    assert "model.valence has no effect" in caplog.text


def test_an_encoder_sees_each_sentences_punctuation_and_number(tmp_path):
    seen = {}

    class Looking(Bilinear):
        def forward(self, batch):
            for row, number in enumerate(batch.numbers):
                places = batch.positions[row, 1 : batch.lengths[row] + 1].tolist()
                assert [batch.tokens[row][place] for place in places] == batch.forms[row]
                seen[batch.sources[row], number] = " ".join(batch.tokens[row])
            return super().forward(batch)

    path = tmp_path / "in.pos"
    path.write_text("no/INTJ\n!/PUNCT\n«/PUNCT gulls/NOUN ,/PUNCT left/VERB »/PUNCT\nyes/INTJ\n")
    dcrfae.fit(dcrfae.read(path)[1:], encoder=Looking, epochs=1)
    assert seen == {(str(path), 3): "« gulls , left »", (str(path), 4): "yes"}


class WithFrozen(Bilinear):
    shift = 0.0

    def __init__(self, inventory):
        super().__init__(inventory)
        self.words = nn.Embedding(100_000, 4).requires_grad_(False)  # random, from the run's seed
        self.words.weight += self.shift


def test_a_frozen_module_is_not_saved_and_is_checked(small, tmp_path, monkeypatch):
    dcrfae.register("encoder", "frozen", WithFrozen)
    parser = dcrfae.fit(small[:50], encoder="frozen", epochs=2, seed=5, model={"average": 2})
    parser.save(tmp_path / "model")
    assert (tmp_path / "model").stat().st_size < 20_000
    loaded = dcrfae.load(tmp_path / "model")
    assert loaded.annotate_corpus(small) == parser.annotate_corpus(small)
    assert same_state(loaded.steps[-1].model.state(0), parser.steps[-1].model.state(0))
    monkeypatch.setattr(WithFrozen, "shift", 1.0)
    with pytest.raises(InputError, match="frozen weights of WithFrozen are not those"):
        dcrfae.load(tmp_path / "model")


def test_frozen_weights_that_cannot_be_built_again_are_saved(small, tmp_path):
    shifts = iter(range(100))

    class Changing(WithFrozen):
        shift = property(lambda _: next(shifts))

    dcrfae.register("encoder", "changing", Changing)
    parser = dcrfae.fit(small[:50], encoder="changing", epochs=1)
    parser.save(tmp_path / "model")
    assert dcrfae.load(tmp_path / "model").annotate_corpus(small) == parser.annotate_corpus(small)
