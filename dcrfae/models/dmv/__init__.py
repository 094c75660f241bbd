"""`model=dmv`: the dependency model with valence of Klein and Manning (2004)."""

from dcrfae.models.dmv.trainer import DmvTrainer

TRAINER = DmvTrainer
