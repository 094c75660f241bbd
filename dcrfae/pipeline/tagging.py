"""Fits the steps that predict tags: the tagger, and those that read a dictionary and glosses."""

from dataclasses import replace

import numpy as np

from dcrfae import config
from dcrfae.core.errors import InputError
from dcrfae.core.tensors import as_arrays
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.universal_tags import PUNCT, UniversalMap, by_spelling
from dcrfae.formats.dictionary import read_dictionary
from dcrfae.pipeline.related import through
from dcrfae.steps import weights
from dcrfae.steps.base import Step, TrainingData
from dcrfae.steps.glosses.dictionary import Dictionary
from dcrfae.steps.glosses.meanings import Meanings
from dcrfae.steps.glosses.presence import has_clitics, has_glosses, has_own_pos, is_glossed
from dcrfae.steps.glosses.step import Glosses
from dcrfae.steps.glosses.tagging import GlossTagger
from dcrfae.steps.neural_parser.trainer import Options
from dcrfae.steps.parsing.long_sentences import no_short_sentence
from dcrfae.tokeniser.tokeniser import Tokeniser
from dcrfae.word_classes.clustering import word_list
from dcrfae.word_classes.clustering.lexicon import further_texts

_MANY_TREES, _OF_MANY = 200, 0.25  # from so many on, it learns this share of them without glosses


def fit_tagging(
    data: TrainingData, settings: config.Train, options: Options, tokeniser: Tokeniser
) -> tuple[list[Step], TrainingData]:
    from dcrfae.steps.tagger.fitting import fit_tagger  # SciPy's sparse arrays are slow to import

    if options.weights is None:
        raise InputError("model.weights=null needs tagged text, since it has no tagger either")
    lengths, most = (
        data.text.count(np.array(by_spelling(data.text)) != PUNCT),
        settings.data.max_length,
    )
    if not len(data.annotated) and lengths.min() > most:  # before a tagger is fitted in vain
        raise no_short_sentence(data.text, lengths, most)
    keys, steps, listed = settings.tags, list[Step](), dict[str, str]()
    more = further_texts(keys, tokeniser)
    entries = read_dictionary(str(keys.words), keys.encoding) if keys.words else None
    if entries:
        steps.append(dictionary := Dictionary.fit(entries, data, str(keys.words)))
        data = data.with_sentences(dictionary(data.sentences))
    elif keys.words:
        listed = _word_list(keys, data.sentences, *more)
    glosses = None
    if keys.name == "predicted" and not options.compact:
        glosses = _glosses(data, options.weights, bool(entries), bool(keys.map))
    universal = UniversalMap.load(keys.map)
    if glosses:
        listed = glosses.listed(data.sentences) | listed
        universal = replace(universal, built_in={}) if glosses.reads_xpos else universal
    tagger, data = fit_tagger(
        data, settings, options.weights, options.text_words, more, universal, listed
    )
    steps.append(tagger)
    tags = universal.given_tags(data.annotated)
    if keys.name == "predicted" and (related := through(tagger, data.related)):
        from dcrfae.steps.related.step import RelatedTags

        step, data, trees = RelatedTags.fit(data, *related, tags)
        steps, data = [*steps, step], replace(data, related=related._replace(trees=trees))
    if glosses:
        glosses, data = glosses.fit(data, tags, _unglossed_share(data))
        steps, data = [*steps, glosses], replace(data, related=through(glosses, data.related))
    return steps, data


def _word_list(keys: config.Tags, *texts: Corpus) -> dict[str, str]:
    path = str(keys.words)
    listed = word_list.read_word_list(path, keys.encoding, texts[0].orthography.language)
    words = {word for text in texts for word in text.types()}
    word_list.report(path, listed, words, is_exhaustive=False)
    return listed


def _glosses(data: TrainingData, file: str, has_dictionary: bool, has_map: bool) -> Glosses | None:
    """Go by the sentences that have no tree yet, since what is parsed later will be like them."""
    text = data.text or data.annotated
    reads_xpos = not has_map and has_own_pos(data.text)
    if not (has_dictionary or reads_xpos or has_glosses(text) or has_clitics(text)):
        return None
    with weights.opened(file, with_tagger=True) as source:
        if not source.glosses:
            return None
        tagger = GlossTagger.from_state(Meanings.shipped(), as_arrays(source.glosses))
    return Glosses.of(data.sentences, tagger, reads_xpos)


def _unglossed_share(data: TrainingData) -> float:
    """Return the share of the annotation that is to be learned from as if it had no glosses."""
    if not len(data.text):
        return 2 * _OF_MANY

    def glossed(corpus: Corpus) -> float:
        return float(np.mean(corpus.count(is_glossed(corpus)) > 0)) if len(corpus) else 0

    ours, theirs = glossed(data.annotated), glossed(data.text)
    return max(1 - theirs / ours, _OF_MANY * (len(data.annotated) >= _MANY_TREES)) if ours else 0
