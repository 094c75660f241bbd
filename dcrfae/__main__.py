"""`dcrfae NAME …`, which is `python -m dcrfae.NAME …`."""

import sys
from importlib.metadata import version

from dcrfae.commands.manual import summaries
from dcrfae.commands.running import run
from dcrfae.core.errors import unknown


def main() -> None:
    name, commands = sys.argv[1] if len(sys.argv) > 1 else "--help", summaries()
    if name in ("-h", "--help"):
        print("Usage: dcrfae COMMAND key=value ...\n")
        print(*(f"  {command:<10}{what}" for command, what in commands.items()), sep="\n")
        print("\n`dcrfae COMMAND --help` lists a command's keys.")
    elif name == "--version":
        print(f"dcrfae {version('dcrfae')}")
    elif name in commands:
        del sys.argv[1]
        run(name)
    else:
        sys.exit(f"error: {unknown('command', name, commands)}")


if __name__ == "__main__":
    main()
