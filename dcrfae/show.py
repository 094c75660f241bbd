"""python -m dcrfae.show: draw parses and a model on one HTML page."""

from dcrfae.commands.running import run

if __name__ == "__main__":
    run("show")
