"""Fits the user's own steps, each in its place among the built-in ones."""

from collections.abc import Callable
from dataclasses import dataclass, field

from dcrfae import config
from dcrfae.core.progress import Progress
from dcrfae.parts.randomness import seed_for
from dcrfae.pipeline.parser import Parser
from dcrfae.pipeline.processing import with_given
from dcrfae.steps.base import Step, TrainingData
from dcrfae.steps.own import OwnStep, columns_of

# It is told of each report of a user's step: the step's name, how much is done, and its figures.
Listener = Callable[[str, int, dict[str, float]], object]


@dataclass
class OwnSteps:
    """Fits the steps of `steps=`. Those that need what the parser gives come after it."""

    settings: config.Train
    saved: Parser | None  # that of `init=`
    listener: Listener | None = None
    early: list[str] = field(default_factory=list)
    late: list[str] = field(default_factory=list)

    def place(self, provided: set[str]) -> None:
        """Sort them into those before and those after the built-in steps, which give `provided`."""
        provided = set(provided)
        for name in self.settings.steps:
            requires, provides = columns_of(name)
            (self.late if requires & provided else self.early).append(name)
            provided |= provides if name in self.late else set()

    def fit(
        self, names: list[str], data: TrainingData, seed: int
    ) -> tuple[list[Step], TrainingData]:
        """Each step then fills the blanks of the data, for those that follow it."""
        steps: list[Step] = []
        for name in names:
            earlier = (
                step
                for step in (self.saved.steps if self.saved else ())
                if isinstance(step, OwnStep)
            )
            start = next((step for step in earlier if step.registered == name), None)
            options = self.settings.step_options.get(name, {})
            with Progress(desc=name, delay=1, disable=None) as bar:

                def progress(done: int, total: int, name: str = name, **figures: float) -> None:
                    bar.total = total
                    bar.update(done - bar.n)
                    if self.listener:
                        self.listener(
                            name, done, {f"{name}/{k}": float(x) for k, x in figures.items()}
                        )

                step = OwnStep.fit(
                    name, data, options, progress, start, seed_for(seed, "step", name)
                )
            steps.append(step)
            given = data.sentences
            data = data.with_sentences(with_given(given, given, step(given), set(step.provides))[0])
        return steps, data
