"""python -m dcrfae.report: a sweep's table and plots."""

import sys

from dcrfae import command, config


def report(settings: config.Report, call: command.Call) -> None:
    from dcrfae.reporting import write_report  # matplotlib is slow to import

    print(write_report(settings))


def main() -> None:
    if len(sys.argv) > 1 and "=" not in sys.argv[1] and not sys.argv[1].startswith("-"):
        sys.argv[1] = f"input={sys.argv[1]}"
    command.run("report", config.Report, report)


if __name__ == "__main__":
    main()
