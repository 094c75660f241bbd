"""python -m dcrfae.accept: take a file's drafts as right."""

from dcrfae.commands.running import run

if __name__ == "__main__":
    run("accept")
