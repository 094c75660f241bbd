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


def from_2(header: Header, tensors: dict[str, Tensor]) -> Header:
    """Format 2 had one classifier and one model, where format 3 has a tokeniser and steps."""
    settings = header["settings"]
    for own in (settings, *settings.get("stage_settings", ())):
        if own["prior"]["name"] == "function_head_full":
            own["prior"]["name"] = "function_head"
    if settings["model"]["name"] == "crf_autoencoder":
        settings["model"]["rules_scale"] = 0
    if settings["model"]["name"] == "universal":
        settings["model"]["compact"] = True
    if header["kind"] == "checkpoint":
        return header
    classifier, structure = header["classifier"], header["structure"]
    tokeniser = {"name": "icu.v1", "learned": None, "clitics": None} | classifier.pop("orthography")
    tagger, encoder, steps = classifier.pop("tagger"), classifier.pop("probe"), []
    if tagger:
        learned, fills_gaps = classifier["learned"], classifier["scheme"] != "predicted"
        fields = {"tagger": tagger, "universal": classifier["universal"], "marks": learned["marks"]}
        fields |= {"encoder": encoder, "encoder_checksum": learned.get("encoder_checksum")}
        fields |= {"fills_gaps": fills_gaps, "keeps_tags": False}
        steps.append({"name": "tagger.v1", "fields": fields})
        classifier |= {"scheme": "upos", "learned": {}}
    if header["model"] == "universal":
        structure["reads_tagger"] = structure.pop("from_words")
        structure |= {"analyses": [], "lemmas": None, "may_cross": False, "glosses": 0}
    if header["model"] == "crf_autoencoder":
        structure |= {"decoder": "categorical", "decoder_options": {}}
    for name in list(tensors):
        part, _, rest = name.partition("/")
        new = {"tagger": f"0/{rest}", "probe": f"0/layer/{rest}"}.get(part, f"{len(steps)}/{name}")
        tensors[new] = tensors.pop(name)
    fields = {name: header[name] for name in ("model", "structure", "classifier", "decoding")}
    name = "neural_parser.v1" if header["model"] == "universal" else "induction.v1"
    steps.append({"name": name, "fields": fields})
    kept = {name: header[name] for name in ("kind", "annotated", "settings")}
    return kept | {"tokeniser": tokeniser, "steps": steps}


MIGRATIONS = [from_1, from_2]

# Up to format 2, `prior=function_head` meant these rules. A run that began with them keeps them.
SHORT_FUNCTION_HEAD_RULES = {
    "VERB": ["VERB", "NOUN", "PRON", "ADV", "ADP"],
    "NOUN": ["NOUN", "ADJ", "DET", "NUM", "CCONJ"],
    "ADJ": ["ADV"],
    "ADP": ["NOUN"],
}
