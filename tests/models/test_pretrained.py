"""A model knows its pretrained encoder, and takes encoders of any kind."""

import shutil
from pathlib import Path

import pytest
import torch

import dcrfae
from dcrfae import InputError
from dcrfae.steps.tagger import pretrained_layer
from dcrfae.word_classes.pretrained import load_encoder
from tests.support import CPU, conllu, refusal, succeeds

transformers = pytest.importorskip("transformers")

TOY = Path(__file__).parents[1] / "fixtures/toy-encoder"
WORDS = ["the", "gull", "left"]


def fit(small, encoder, **keys):
    text = small[:20].without_tags()
    return dcrfae.fit(text, preset="universal", tags={"encoder": encoder}, device="cpu", **keys)


@pytest.fixture
def trained(small, tmp_path, monkeypatch):
    """The parse of a model that was trained with the folder `encoder`, by its relative name."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(TOY, "encoder")
    parser = fit(small, "encoder", annotated=small[:2])
    parser.save("model")
    return parser.annotate(WORDS)


def test_the_checksum_that_saved_models_hold_stays_the_same():
    expected = "b9dc72d3b81ad7d4924d4576de5a934b2e54ed4951bf031055162ca13076655c"
    assert load_encoder(str(TOY), 6, CPU, "").checksum == expected


def test_it_is_found_from_any_folder_and_where_it_has_moved(trained, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path.parent)
    assert dcrfae.load(tmp_path / "model").annotate(WORDS) == trained
    moved = (tmp_path / "encoder").rename(tmp_path / "moved")
    with pytest.raises(InputError, match=r"no such folder; if it has moved, set tags\.encoder="):
        dcrfae.load(tmp_path / "model").annotate(WORDS)
    assert dcrfae.load(tmp_path / "model", encoder=moved).annotate(WORDS) == trained


@pytest.mark.parametrize("width", [8, 4])
def test_another_encoder_under_the_same_name_is_refused(trained, width):
    shape = transformers.AutoConfig.from_pretrained(TOY, hidden_size=width)
    transformers.BertModel(shape).save_pretrained("encoder")
    with pytest.raises(InputError, match="is not the encoder that the model was trained with"):
        dcrfae.load("model").annotate(WORDS)


COMMANDS = [
    "parse model=model input=in.conllu",
    "suggest model=model input=in.conllu",
    "evaluate system=model gold=in.conllu",
    "show model=model input=in.conllu",
    "tag model=model input=in.conllu",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_takes_a_device(command, model_file, tmp_path):
    conllu(tmp_path / "in.conllu", "gulls/NOUN/2/nsubj left/VERB/0/root")
    shutil.copy(model_file, tmp_path / "model")
    assert "no such CUDA device" in refusal(*command.split(), "device=cuda:99", cwd=tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_can_be_told_where_the_encoder_is(command, trained, tmp_path):
    conllu(tmp_path / "in.conllu", "gulls/NOUN/2/nsubj left/VERB/0/root")
    (tmp_path / "encoder").rename("moved")
    done = succeeds(*command.split(), "tags.encoder=moved", "device=cpu", cwd=tmp_path)
    assert "no effect" not in done.stderr


def test_a_copy_of_the_taught_encoder_gets_its_layer(small, monkeypatch, caplog):
    text = dcrfae.fit(small[:20], epochs=0).steps[-1].classifier.classify(small[:20]).text
    guesses, unknown = torch.rand(len(text.classes), 16).numpy(), text.classes * 0 - 1
    monkeypatch.setattr(pretrained_layer, "_agreement", lambda *_: 1.0)

    def layer():
        found = pretrained_layer.PretrainedTagLayer.fit(
            str(TOY), "cpu", torch.ones(8, 16), text, guesses, unknown
        )[0]
        return found.tensors["layer"]

    assert not layer().any() and "tags.encoder has no effect" in caplog.text
    monkeypatch.setattr(
        pretrained_layer, "_TAUGHT_CHECKSUM", load_encoder(str(TOY), 6, CPU, "").checksum
    )
    assert layer().any()


@pytest.mark.parametrize("kind", ["bert", "gpt2", "t5"])
def test_every_word_gets_a_vector_from_any_kind_of_encoder(kind, tmp_path):
    """The tokenizer has no padding and no limit, and the sentence is too long for the encoder."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(TOY)
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer.backend_tokenizer
    ).save_pretrained(tmp_path)
    sizes = {"hidden_size": 8, "num_attention_heads": 2, "num_hidden_layers": 1}
    shape = transformers.AutoConfig.for_model(kind, vocab_size=len(tokenizer), **sizes)
    transformers.AutoModel.from_config(shape).save_pretrained(tmp_path)
    places, vectors = load_encoder(str(tmp_path), 6, CPU, "").pieces([WORDS, WORDS * 400])
    assert len(set(places)) == 3 + 1200 and vectors.any(1).all()


def test_a_tokenizer_that_does_not_know_its_words_gets_one_line(tmp_path):
    transformers.CanineTokenizer().save_pretrained(tmp_path)
    with pytest.raises(InputError, match="cannot tell which pieces belong to which word"):
        load_encoder(str(tmp_path), 6, CPU, "")
