"""python -m dcrfae.evaluate: score parsed sentences against gold trees."""

from dcrfae.commands.running import run

if __name__ == "__main__":
    run("evaluate")
