"""A linear tagger over a window of words, for the text that comes without Penn tags."""

import re
from collections.abc import Iterator

from sklearn.feature_extraction import FeatureHasher
from sklearn.svm import LinearSVC

from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.universal_tags import only_marks

_PART = 5000  # sentences at a time


def penn_tags(tagged: Corpus, text: Corpus) -> list[str]:
    """Learn the XPOS of one corpus, and predict that of each word of another."""
    hasher = FeatureHasher(1 << 19, input_type="string", alternate_sign=False)
    model = LinearSVC(C=0.2, random_state=0).fit(hasher.transform(_features(tagged)), tagged.xpos)
    parts = (text[start : start + _PART] for start in range(0, len(text), _PART))
    return [str(tag) for part in parts for tag in model.predict(hasher.transform(_features(part)))]


def _features(corpus: Corpus) -> Iterator[list[str]]:
    for span in corpus.spans():
        forms = corpus.forms[span]
        words = ["", "", *map(str.lower, forms), "", ""]
        for place, form in enumerate(forms):
            window = words[place : place + 5]
            shape = re.sub("[a-z]+", "a", re.sub("[A-Z]+", "A", re.sub(r"\d+", "0", form)))
            yield [
                *(f"word {n} {word}" for n, word in enumerate(window)),
                *(f"ending {n} {window[n][-3:]}" for n in (1, 3)),
                *(f"suffix {window[2][-n:]}" for n in (1, 2, 3, 4)),
                *(f"pair {n} {window[n]} {window[n + 1]}" for n in (1, 2)),
                f"shape {shape} {place == 0}",
                f"is a mark {only_marks(form)}",
            ]
