"""python -m dcrfae.annotate: correct a treebank in the browser."""

from dcrfae.commands.running import run

if __name__ == "__main__":
    run("annotate")
