"""`dcrfae serve`: give a parser to other tools."""

from pathlib import Path

from dcrfae import config
from dcrfae.commands.arguments import Call
from dcrfae.pipeline.parser import load
from dcrfae.servers.listening import Address
from dcrfae.servers.serve import MOST_BYTES, application

_USUAL_PORT = 8001


def main(settings: config.Serve, call: Call) -> None:
    parser = load(settings.model, device=settings.device, encoder=settings.tags.encoder)
    address, path = (
        Address(settings.host, settings.port, _USUAL_PORT),
        Path(settings.model).resolve(),
    )
    name = settings.name or (path.parent.name if path.name == "model" else path.stem) or "model"
    url = f"{address.url}/{address.token}" if address.token else address.url
    address.serve(
        application(parser, name, settings.max_words, settings.draft),
        MOST_BYTES,
        lambda: print(f"Serving {name} at {url}", flush=True),
    )
