"""`dcrfae accept`: make all drafts of a file the user's own annotation."""

from pathlib import Path

from dcrfae import config
from dcrfae.commands.arguments import Call
from dcrfae.core.errors import InputError
from dcrfae.corpus.filling import with_confidence, without_drafts
from dcrfae.formats.output import writing
from dcrfae.formats.reading import expand, read


def main(settings: config.Accept, call: Call) -> None:
    for name in expand(settings.input):
        count = accept_file(name, settings.encoding)
        print(f"Accepted {count:,} draft{'s' * (count != 1)} in {name}")


def accept_file(name: str, encoding: str = "utf-8") -> int:
    """Remove the draft comments and the confidences. Returns how many drafts there were."""
    path = Path(name)
    if not path.is_file():
        raise InputError(f"input={name}: accept changes a file in place, so it needs a file")
    content, corpus = path.read_bytes(), read(name, format="conllu", encoding=encoding)

    def check_unchanged(_: Path) -> None:
        if path.read_bytes() != content:
            raise InputError(f"another program has just changed {name}; run the command again")

    if (text := with_confidence(without_drafts(corpus), None).to_conllu()) != corpus.to_conllu():
        with writing(name, check_unchanged) as stream:
            stream.write(text.encode())
    return sum(notes.draft is not None for notes in corpus.notes)
