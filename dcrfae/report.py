"""python -m dcrfae.report: a sweep's table and plots."""

from dcrfae.commands.running import run

if __name__ == "__main__":
    run("report")
