"""python -m dcrfae.evaluate: score parsed sentences against gold trees."""

from dcrfae import command, config
from dcrfae.files import write_json
from dcrfae.scoring import tables
from dcrfae.scoring.evaluation import evaluate_files


def evaluate(settings: config.Evaluate, call: command.Call) -> None:
    figures = evaluate_files(settings)
    if settings.json:
        write_json(settings.json, figures)
    print(tables.evaluation(figures))


def main() -> None:
    command.run("evaluate", config.Evaluate, evaluate)


if __name__ == "__main__":
    main()
