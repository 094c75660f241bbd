"""UDPipe 1 as a peer, with its default options unless others are given. It is `ufal.udpipe`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from dcrfae import Corpus

NONE = "none"  # as the options of a part, it leaves that part out
BRIEF = (
    "epochs=6"  # of the tokeniser; its default of 100 takes nine minutes for any number of trees
)


def train(trees: Corpus, tokeniser: str = "", tagger: str = "", parser: str = "") -> bytes:
    from ufal import udpipe

    error, sentences = udpipe.ProcessingError(), udpipe.Sentences()
    reader, sentence = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentence()
    reader.setText(trees.to_conllu())
    while reader.nextSentence(sentence, error):
        sentences.append(sentence)
        sentence = udpipe.Sentence()
    model: bytes = udpipe.Trainer.train(
        "morphodita_parsito", sentences, udpipe.Sentences(), tokeniser, tagger, parser, error
    )
    if error.occurred():
        raise RuntimeError(error.message)
    return model


def process(model: bytes, text: str, is_running_text: bool, by_line: bool = False) -> str:
    """Parse running text or tagged CoNLL-U. `by_line` makes each line a sentence."""
    from ufal import udpipe

    with TemporaryDirectory() as folder:
        Path(folder, "model").write_bytes(model)
        loaded = udpipe.Model.load(f"{folder}/model")
    parts = (
        ("tokenizer=presegmented" if by_line else "tokenize", "")
        if is_running_text
        else ("conllu", NONE)
    )
    return str(udpipe.Pipeline(loaded, *parts, "", "conllu").process(text))
