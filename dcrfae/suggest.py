"""python -m dcrfae.suggest: choose the sentences that are most worth correcting."""

from dcrfae.commands.running import run

if __name__ == "__main__":
    run("suggest")
