"""From each released format to the next. Their values are those of the release, for good."""

from typing import Any

from torch import Tensor

Header = dict[str, Any]


def from_1(header: Header, tensors: dict[str, Tensor]) -> Header:
    """Format 1 had the hashed encoder alone, and kept some of the prior's facts in its code."""
    if "history" in header:
        return header | {"kind": "checkpoint"}
    _check_tensors_of_1(tensors)
    structure, classifier = header["structure"], header.pop("tagger")
    structure["prior"] |= {
        "function_word": 5.0,
        "punctuation_free": ["VERB"],
        "conjunctions": ["CCONJ"],
        "unlike_conjuncts": -0.5,
        "terms": {},
    }
    if "templates" in structure:
        structure |= {"encoder": "hashed", "encoder_options": {}}
    classifier["inventory"] = classifier.pop("tagset")
    classifier["orthography"] = {"language": "", "letters": "", "stops": "", "joiners": ""}
    classifier |= {"tagger": None, "probe": None}
    decoding = {name: header.pop(name) for name in ("projective", "minimum_risk")}
    decoding["constraint"] = "none"
    header["annotated"] = []
    return header | {"kind": "model", "classifier": classifier, "decoding": decoding}


def _check_tensors_of_1(tensors: dict[str, Tensor]) -> None:
    """It had no checksum, but it wrote keys in rising order, and only values that are not 0."""
    for name, values in tensors.items():
        if name in ("feature_keys", "pairs"):
            is_sound = (values.diff() > 0).all()
        elif name in ("feature_weights", "pair_counts"):
            is_sound = (values != 0).all()
        else:
            is_sound = (values >= 0).all()
        if not is_sound:
            raise ValueError(f"{name} is damaged")


MIGRATIONS = [from_1]
