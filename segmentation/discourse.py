"""Reads how a text's sentences hang together: its subjects, its questions and its pointers."""

from collections.abc import Sequence
from itertools import pairwise
from operator import or_

import numpy as np
from numpy.typing import NDArray

from language.words import unwrap
from segmentation import roles
from segmentation.analysis import AnalysedText
from segmentation.cues.turns import find_exchanges
from segmentation.modality import Modality, is_report, modality_of

_MIN_PROSE_WORDS = 8  # a shorter sentence is a caption, a list item or small talk
_MAX_COMMA_SHARE = 0.2  # of a sentence's words; with more, it is a list
_MAX_QUOTED_SHARE = 0.6  # of a sentence's words; with more, it is someone else's
_MIN_AGENDA_SHARE = 0.08  # of a text's sentences that ask, pledge or announce a subject
_BUSINESS = Modality.QUESTION, Modality.PLEDGE
_REQUESTS = Modality.DEMAND, Modality.QUESTION


class Discourse:
    """What each sentence of a text does, given the numbers of each paragraph's sentences.

    Attributes:
        said: Each sentence on one line, without a transcript's labels.
        modalities: Those of the sentences.
        is_prose: Whether each sentence is a whole statement of the writer's.
        is_empty: Whether each is only ceremony, or only announces a subject.
        antecedents: For each sentence that points back within its paragraph, the one before it.
        exchanges: Each turn of a dialogue that asks, with the turn that answers it.
        subjects: The sentences of each paragraph, divided wherever the text says that it moves on
            or a new question is put. A summary thus keeps a subject even where a cut was missed.
        is_report: Whether the text only reports, and so has its point first.
        has_agenda: Whether it goes through questions or pledges, as a speech in an assembly does.
        asks: Whether each sentence of such a text calls for an answer.
    """

    def __init__(self, text: AnalysedText, paragraphs: Sequence[range]) -> None:
        self.said = said = [unwrap(text.speech_text(n)) for n in range(len(text.sentences))]
        self.modalities = [*map(modality_of, said)]
        self.is_prose = _find_prose(text, self.modalities)
        starts = {paragraph.start for paragraph in paragraphs}
        announces = [roles.only_announces(one, is_first=n in starts) for n, one in enumerate(said)]
        self.is_empty = np.logical_or(announces, [*map(roles.is_ceremony, said)])

        self.exchanges = find_exchanges(text.sentences)
        opens_subject = [*map(or_, announces, map(roles.opens_subject, said))]
        for number, sentence in enumerate(said[:-1], 1):
            opens_subject[number] |= roles.closes_subject(sentence)
        for question, _ in self.exchanges:
            opens_subject[question.start] = True
        self.subjects = [_divide(paragraph, opens_subject) for paragraph in paragraphs]

        self.is_report = is_report(self.modalities)
        asks = np.array([*map(roles.asks_for_answer, said)], np.bool_)
        is_business = np.logical_or(asks, [one in _BUSINESS for one in self.modalities])
        self.has_agenda = is_business.sum() + sum(announces) > _MIN_AGENDA_SHARE * len(said)
        self.asks = asks & np.logical_not(announces) & self.has_agenda
        # On an agenda, a request points back to its whole background, and names its subject anyway.
        self.antecedents = {
            number: number - 1
            for number, sentence in enumerate(() if self.has_agenda else said)
            if number not in starts and roles.points_back(sentence)
        }


def _divide(paragraph: range, opens_subject: Sequence[bool]) -> list[range]:
    starts = [number for number in paragraph[1:] if opens_subject[number]]
    return [range(*edges) for edges in pairwise([paragraph.start, *starts, paragraph.stop])]


def _find_prose(text: AnalysedText, modalities: Sequence[Modality]) -> NDArray[np.bool_]:
    """Tell whole statements from captions, lists, quotations, dialogue and small talk."""
    table, n_sentences = text.word_table, len(text.sentences)
    # A sentence that asks or demands is whole even if its full stop was forgotten.
    is_whole = [
        len(sentence.words) >= _MIN_PROSE_WORDS
        and (sentence.words[-1].surface in ("。", ".", "?") or modality in _REQUESTS)
        for sentence, modality in zip(text.sentences, modalities, strict=True)
    ]
    n_commas, n_quoted = (
        np.bincount(table.sentence[marks], minlength=n_sentences)
        for marks in (table.records["is_comma"], table.is_quoted)
    )
    return (
        np.array(is_whole, np.bool_)
        & (n_commas <= _MAX_COMMA_SHARE * table.sizes)
        & (n_quoted <= _MAX_QUOTED_SHARE * table.sizes)
    )
