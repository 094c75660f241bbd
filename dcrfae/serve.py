"""python -m dcrfae.serve: give a parser to other tools."""

from dcrfae.commands.running import run

if __name__ == "__main__":
    run("serve")
