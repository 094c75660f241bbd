"""python -m dcrfae.parse: parse a file with a saved model."""

from dcrfae.commands.running import run

if __name__ == "__main__":
    run("parse")
