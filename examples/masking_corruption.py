"""A new corruption: each word's class is hidden from the encoder with probability p.

python examples/masking_corruption.py train.conllu dev.conllu
dcrfae train -m imports=[examples/masking_corruption.py] variant=mask p=0.1,0.3 +lang=basque
"""

import sys

import dcrfae


class Mask:
    def __init__(self, rate, inventory):
        self.rate, self.unknown = rate, inventory.names.index("<unknown>")

    def __call__(self, batch, random):
        """`random()` gives a number in [0, 1) for each word, which follows from the run's seed."""
        return batch.changed(classes=batch.classes.masked_fill(random() < self.rate, self.unknown))


dcrfae.register("corruption", "mask", Mask)

if __name__ == "__main__":
    train, dev = dcrfae.read(sys.argv[1]), dcrfae.read(sys.argv[2])
    parser = dcrfae.fit(train, variant=Mask, p=0.2, prior="ud", epochs=5)
    print(f"accuracy {dcrfae.score(dev, parser.parse_corpus(dev))['all']:.1f}")
