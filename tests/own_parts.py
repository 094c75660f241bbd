"""A user's module, with one part of each kind."""

from dataclasses import dataclass

import torch
from torch import nn


class Bilinear(nn.Module):
    def __init__(self, inventory, size=4):
        super().__init__()
        self.classes, self.words = nn.Embedding(len(inventory), size), nn.Embedding(50, size)
        self.mix, self.dropout = nn.Linear(size, size), nn.Dropout(0.1)

    def forward(self, batch):
        vectors = self.dropout(self.classes(batch.classes) + self.words(batch.words % 50))
        return self.mix(vectors) @ vectors.mT / 4


class Likelihood(Bilinear):
    def loss(self, batch, trees):
        return -trees.log_prob(trees.argmax())


class Forget:
    def __init__(self, rate, inventory):
        self.rate = rate

    def __call__(self, batch, random):
        classes, words = (
            x.masked_fill(random() < self.rate, 1) for x in (batch.classes, batch.words)
        )
        return batch.changed(classes=classes, words=words)


class FirstIsRoot:
    def __init__(self, inventory):
        pass

    def __call__(self, batch):
        count, size = batch.classes.shape
        bonus = torch.zeros(count, size, size, device=batch.classes.device)
        bonus[:, 0, 1] = 100
        return bonus


class Suffix:
    reads_tags = "never"

    def fit(self, corpus, universal, settings):
        return {"letters": settings.options.get("letters", 1)}

    def names(self, corpus, universal, learned):
        return [word[-learned["letters"] :] for sentence in corpus for word in sentence.words]


class HeadGloss:
    """It notes each word's head, so it needs the tree."""

    requires, provides = ("head",), ("misc.Gloss",)

    @dataclass
    class Options:
        mark: str = "of"

    def __init__(self, mark, heads=None):
        self.mark, self.heads = mark, heads

    @classmethod
    def fit(cls, data, options, progress, start):
        progress(1, 1, loss=0.5)
        return cls(options.mark, data.text.heads)

    def __call__(self, corpus):
        return corpus.with_columns(
            {"misc.Gloss": [f"{self.mark}{h}" for h in corpus.column("head")]}
        )

    def state(self):
        return {"mark": self.mark}, {"unused": torch.ones(1)}

    @classmethod
    def from_state(cls, fields, tensors):
        assert tensors.keys() == {"unused"}
        return cls(fields["mark"])


PARTS = [
    ("encoder", "bilinear", Bilinear),
    ("model", "likelihood", Likelihood),
    ("corruption", "forget", Forget),
    ("prior_term", "first_is_root", FirstIsRoot),
    ("tag_scheme", "suffix", Suffix),
    ("decoder", "bilinear", Bilinear),
    ("step", "head_gloss", HeadGloss),
]
