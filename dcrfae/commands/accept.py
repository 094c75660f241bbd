"""`dcrfae accept`: make all drafts of a file the user's own annotation."""

from pathlib import Path

from dcrfae import config
from dcrfae.commands.arguments import Call
from dcrfae.commands.outputs import writing
from dcrfae.core.errors import InputError
from dcrfae.corpus import drafts
from dcrfae.corpus.reading import expand, read_sentences
from dcrfae.corpus.writing import Writer, drop_confidence


def main(settings: config.Accept, call: Call) -> None:
    for name in expand(settings.input):
        count = accept_file(name, settings.encoding)
        print(f"Accepted {count:,} draft{'s' * (count != 1)} in {name}")


def accept_file(name: str, encoding: str = "utf-8") -> int:
    """Remove the draft comments and the confidences. Returns how many drafts there were."""
    path = Path(name)
    if not path.is_file():
        raise InputError(f"input={name}: accept changes a file in place, so it needs a file")
    content, sentences = path.read_bytes(), list(read_sentences(name, "conllu", encoding))
    count, before = sum(bool(sentence.draft) for sentence in sentences), Writer().text(sentences)
    for sentence in sentences:
        drafts.accept(sentence)
        drop_confidence(sentence)

    def check_unchanged(_: Path) -> None:
        if path.read_bytes() != content:
            raise InputError(f"another program has just changed {name}; run the command again")

    if (text := Writer().text(sentences)) != before:
        with writing(name, check_unchanged) as stream:
            stream.write(text.encode())
    return count
