"""python -m dcrfae.tag: give words their classes, and describe those."""

from dcrfae.commands.running import run

if __name__ == "__main__":
    run("tag")
