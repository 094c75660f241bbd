"""A step of your own, which gives each word the lemma that it most often has in the annotation.

python examples/lemma_step.py train.conllu dev.conllu
dcrfae train imports=[examples/lemma_step.py] steps=[lemmas] data.annotated=F +preset=universal
"""

import sys
from collections import Counter
from dataclasses import dataclass
from statistics import mean

import dcrfae


class Lemmas:
    provides = ("lemma",)

    @dataclass
    class Options:
        least: int = 1  # how often a word must have had its lemma

    def __init__(self, table):
        self.table = table

    @classmethod
    def fit(cls, data, options, progress, start):
        pairs = Counter(
            zip(data.annotated.column("form"), data.annotated.column("lemma"), strict=True)
        )
        table = dict(start.table) if start else {}
        for (form, lemma), count in reversed(pairs.most_common()):
            if lemma != "_" and count >= options.least:
                table[form] = lemma
        return cls(table)

    def __call__(self, corpus):
        forms = corpus.column("form")
        return corpus.with_columns(lemma=[self.table.get(form, form.lower()) for form in forms])

    def state(self):
        return {"table": self.table}, {}

    @classmethod
    def from_state(cls, fields, tensors):
        return cls(fields["table"])


dcrfae.register("step", "lemmas", Lemmas)

if __name__ == "__main__":
    train, dev = dcrfae.read(sys.argv[1]), dcrfae.read(sys.argv[2])
    parser = dcrfae.fit(train, annotated=train[:100], preset="universal", steps=[Lemmas])
    pairs = zip(parser.process(dev).column("lemma"), dev.column("lemma"), strict=True)
    print(f"lemmas {100 * mean(ours == theirs for ours, theirs in pairs):.1f}")
