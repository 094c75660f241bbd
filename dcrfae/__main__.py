"""`dcrfae NAME …`, which is `python -m dcrfae.NAME …`."""

import sys
from importlib.metadata import version

from dcrfae.commands.running import run
from dcrfae.core.errors import unknown

COMMANDS = {
    "train": "learn a parser from sentences that have no trees, or only a few",
    "parse": "parse a file with a saved model",
    "suggest": "choose the sentences that are most worth correcting",
    "accept": "take a file's drafts as right, so that training learns from them",
    "evaluate": "score parsed sentences against gold trees",
    "show": "draw parses and a model on an HTML page",
    "tag": "give words their classes, and describe those",
    "report": "make a sweep's table and plots",
}


def main() -> None:
    name = sys.argv[1] if len(sys.argv) > 1 else "--help"
    if name in ("-h", "--help"):
        print("Usage: dcrfae COMMAND key=value ...\n")
        print(*(f"  {command:<10}{what}" for command, what in COMMANDS.items()), sep="\n")
        print("\n`dcrfae COMMAND --help` lists a command's keys.")
    elif name == "--version":
        print(f"dcrfae {version('dcrfae')}")
    elif name in COMMANDS:
        del sys.argv[1]
        run(name)
    else:
        sys.exit(f"error: {unknown('command', name, COMMANDS)}")


if __name__ == "__main__":
    main()
