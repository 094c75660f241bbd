"""python -m dcrfae.train: learn a parser, and print its accuracy."""

from dcrfae.commands.running import run

if __name__ == "__main__":
    run("train")
