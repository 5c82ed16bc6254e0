"""`segment`, `summarize` and `score_text`: a text's paragraphs, its gist, and why it is cut so."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, Unpack

from language.sentences import LINE_BREAK
from nanameyomi.api.arguments import PathLike, check_known
from nanameyomi.api.display import frame_of
from nanameyomi.api.segmentation_arguments import (
    Paths,
    TextOptions,
    check_fineness,
    check_range,
    read_with,
    to_offsets,
    to_thesaurus,
)
from nanameyomi.api.segmentation_models import ModelLike, to_model
from nanameyomi.api.summaries import Summary
from nanameyomi.errors import UserError
from nanameyomi.figures import segmentation as charts
from nanameyomi.ingest.texts import read_texts
from nanameyomi.messages import LANGUAGES, Message, Translator
from nanameyomi.segments import thesauri
from nanameyomi.segments.scored_text import ScoredText, with_answer
from segmentation import AnalysedText, Model, describe_paragraphs
from segmentation.cues.catalogue import family
from segmentation.explanation import CueWords, explain
from segmentation.labelled import UNNAMED, LabelledText, analyse
from segmentation.measures import measure
from segmentation.model import Scores, probabilities
from segmentation.paragraphs import DividedText
from segmentation.summaries import DEFAULT_SHARE

if TYPE_CHECKING:
    from pandas import DataFrame
    from plotly.graph_objects import Figure

    from nanameyomi.ingest.frames import Data

# Texts are scored in batches of this many, which is faster than one by one and bounds the memory.
_BATCH_SIZE = 64
_CHARTS = {"scores": charts.score_chart, "chains": charts.chain_chart}


@dataclass(frozen=True)
class Paragraph:
    """A semantic paragraph. `start` and `stop` count code points of the whole text.

    In a transcript, `speakers` lists those who speak in it, and `time` is the timestamp in force
    at its start, as written.
    """

    text: str
    start: int
    stop: int
    keywords: list[str]
    key_sentence: str
    heading: str = ""
    speakers: list[str] = field(default_factory=list)
    time: str | None = None


class Segmentation:
    """One text under one model, as the Segment page shows it. Get one from `score_text`.

    A point is the gap between two sentences, and point 0 follows the first. The text's *answer*
    is its stored correction, or else the boundaries that it was given with.

    Attributes:
        id: The text's id, if it came from a table or a file.
        text: The text that offsets count into.
    """

    def __init__(
        self,
        source: LabelledText,
        analysed: AnalysedText,
        model: Model,
        scores: Scores,
        fineness: float,
    ) -> None:
        self.id, self.text = source.id, analysed.text
        self._source, self._analysed, self._model = source, analysed, model
        self._scores, self._cuts = scores, model.cuts(scores, fineness)

    def __repr__(self) -> str:
        return f"<Segmentation: {self._cuts.sum():,} cuts at {len(self._cuts):,} points>"

    @cached_property
    def _scored(self) -> ScoredText:
        """The correction is looked up on first use, since most callers want only the cuts."""
        return with_answer(self._source, self._analysed, self._model, self._scores, self._cuts)

    def paragraphs(self, *, follow_answer: bool = False) -> list[Paragraph]:
        """List the paragraphs. Joined, their texts give the text back.

        Args:
            follow_answer: Whether to cut at the answer's boundaries, if the text has an answer.
        """
        cuts = self._scored.boundaries if follow_answer else self._cuts
        if not (spans := describe_paragraphs(self._analysed, cuts)):
            return [Paragraph(self.text, 0, len(self.text), [], "")] if self.text else []
        edges = [0, *(span.start for span in spans[1:]), len(self.text)]
        return [
            Paragraph(
                self.text[start:stop],
                start,
                stop,
                span.keywords,
                self._analysed.speech_text(span.key_sentence),
                span.heading,
                self._analysed.speakers(span.sentences),
                self._analysed.sentences[span.sentences.start].time or None,
            )
            for span, start, stop in zip(spans, edges, edges[1:], strict=False)
        ]

    def summary(self, share: float = DEFAULT_SHARE, *, follow_answer: bool = False) -> Summary:
        """Choose the key sentences. `share` is as for `summarize`, the rest as for `paragraphs`."""
        check_range("share", share, 0, 1)
        cuts = self._scored.boundaries if follow_answer else self._cuts
        return Summary(self.id, self._source.title, DividedText(self._analysed, cuts), share)

    def points(self) -> "DataFrame":
        """List the points by their numbers.

        The columns are `offset` and `next_sentence` (where the next sentence begins, and its
        words), `score`, and `boundary` (whether the model cuts there). A model whose scores are
        log odds adds `probability`, and a text with an answer adds `true_boundary`.
        """
        from pandas import DataFrame

        columns: dict[str, Any] = {
            "offset": self._analysed.offsets,
            "score": self._scores,
            "boundary": self._cuts,
        }
        if self._model.boundary_share is None:
            columns["probability"] = probabilities(self._scores)
        if self._scored.truth is not None:
            columns["true_boundary"] = self._scored.truth
        numbers = range(1, len(self._analysed.sentences))
        columns["next_sentence"] = [self._analysed.sentence_text(number) for number in numbers]
        return DataFrame(columns, copy=True).rename_axis("point")

    def contributions(self, point: int) -> "DataFrame":
        """List the cues that have a value at a point, with the largest effect first.

        The columns are `cue`, `family`, `value`, `weight`, `amount` (value times weight) and
        `words` (those that set the cue off). The amounts add up to the point's score.

        Example:
            >>> scored.contributions(scored.points().score.idxmax()).head()
        """
        self._check_point(point)
        cue_words = CueWords(self._analysed, point)
        found = [item for item in explain(self._model, self._analysed, point) if item.value]
        records = (
            {"cue": item.cue, "family": family(item.cue), "value": item.value}
            | {"weight": item.weight, "amount": item.amount, "words": cue_words.of(item.cue)}
            for item in sorted(found, key=lambda item: -abs(item.amount))
        )
        return frame_of(records, ("cue", "family", "value", "weight", "amount", "words"))

    def metrics(self) -> dict[str, float]:
        """Measure the scores and cuts against the answer. docs/segmentation.md has the names."""
        if self._scored.example is None or not self._analysed.n_points:
            raise UserError("nothing_to_measure")
        return measure(self._scores, self._cuts, self._scored.example)._asdict()

    def plot(
        self,
        kind: Literal["scores", "chains"] = "scores",
        *,
        point: int | None = None,
        language: Literal["en", "ja"] = "en",
    ) -> "Figure":
        """Draw the points' scores, or the longest lexical chains, with the cuts and the answer.

        Args:
            kind: Which of the page's two charts to draw.
            point: A point to highlight.
            language: The language of the chart's own words.
        """
        from nanameyomi.figures.standalone import to_figure  # which loads SciPy

        if kind not in _CHARTS:
            raise UserError("bad_choice", name="kind", choices=", ".join(_CHARTS))
        if point is not None:
            self._check_point(point)
        text = to_translator(language)
        title = Message("chart_score") if kind == "scores" else Message("chart_chains")
        chart = _CHARTS[kind](self._scored, point, text)
        return to_figure(chart, text.of(title), text.of(Message("chart_marks")))

    def to_record(self, *, paragraphs: bool = False) -> dict[str, Any]:
        """Give the line that `nanameyomi segment --json` prints, as a plain dict."""
        offsets, scores = self._analysed.offsets.tolist(), self._scores.round(6).tolist()
        points = [
            {"offset": offset, "score": score, "boundary": is_cut}
            for offset, score, is_cut in zip(offsets, scores, self._cuts.tolist(), strict=True)
        ]
        record: dict[str, Any] = {"id": self.id, "points": points}
        if paragraphs:
            record["paragraphs"] = [
                {
                    "start": span.start,
                    "stop": span.stop,
                    "heading": span.heading,
                    "keywords": span.keywords,
                    "key_sentence": self._analysed.speech_text(span.key_sentence),
                    "speakers": self._analysed.speakers(span.sentences),
                    "time": self._analysed.sentences[span.sentences.start].time or None,
                }
                for span in describe_paragraphs(self._analysed, self._cuts)
            ]
        return record

    def to_markdown(self) -> str:
        """Write the text with a heading on each paragraph, which training reads as boundaries."""
        blocks = [LINE_BREAK.sub(" ", f"# {self._source.title or self.id}")]
        for number, span in enumerate(describe_paragraphs(self._analysed, self._cuts), 1):
            heading = f"## {number}. {span.heading}"
            blocks.append(
                "\n".join([heading, *LINE_BREAK.split(self.text[span.start : span.stop])])
            )
        return "\n\n".join(blocks) + "\n"

    def _check_point(self, point: int) -> None:
        if point not in range(self._analysed.n_points):
            raise UserError("no_such_point", point=point, n=self._analysed.n_points)


def segment(
    text: str,
    *,
    model: ModelLike = "default",
    fineness: float = 1,
    thesaurus: PathLike | None = None,
) -> list[Paragraph]:
    """Cut a text into semantic paragraphs. Joined, their texts give it back.

    Args:
        text: Japanese or English, of any length.
        model: "default", "hand", the path of a model file, the name of a saved model, or a
            `SegmentationModel`.
        fineness: How many times as many cuts to make, from 0.01 to 100.
        thesaurus: A file for the lexical chains, or the name of one that has been loaded. A model
            that was trained with a thesaurus keeps to that one.

    Example:
        >>> [paragraph.keywords for paragraph in segment(essay)]
        [['灯台', '岬'], ['連絡船', '時刻表']]
    """
    return score_text(text, model=model, fineness=fineness, thesaurus=thesaurus).paragraphs()


def summarize(
    text: str,
    share: float = DEFAULT_SHARE,
    *,
    model: ModelLike = "default",
    fineness: float = 1,
    thesaurus: PathLike | None = None,
) -> Summary:
    """Choose a text's key sentences, and give each of its paragraphs a heading.

    Every paragraph gets a sentence before the room is shared out. Claims, requests and conclusions
    are favoured, and no sentence repeats another.

    Args:
        text: The text. It, `model`, `fineness` and `thesaurus` are as for `segment`.
        share: The most of the text's characters that the sentences may take. At 0 there are only
            the headings, and at 1 there is every sentence.

    Example:
        >>> print(summarize(speech, share=0.1))
        >>> [entry.heading for entry in summarize(speech).contents]
    """
    return score_text(text, model=model, fineness=fineness, thesaurus=thesaurus).summary(share)


def score_text(
    text: str,
    *,
    model: ModelLike = "default",
    fineness: float = 1,
    thesaurus: PathLike | None = None,
    boundaries: Iterable[int] | None = None,
    keep_line_breaks: bool = True,
) -> Segmentation:
    """Score every point of a text, to see where it is cut and why.

    Args:
        text: The text. It, `model`, `fineness` and `thesaurus` are as for `segment`.
        boundaries: The offsets at which its true paragraphs begin, if they are known.
        keep_line_breaks: False scores the text in one block, as the paper's experiments do.

    Example:
        >>> scored = score_text(essay)
        >>> scored.points().nlargest(3, "score")
        >>> scored.plot()
    """
    check_fineness(fineness)
    answers = {} if boundaries is None else {UNNAMED: to_offsets(boundaries, text)}
    source, chosen = LabelledText("", "", text, answers), to_model(model).model
    classes = thesauri.for_model(chosen, to_thesaurus(thesaurus))
    analysed = analyse(source, classes, keep_line_breaks=keep_line_breaks)
    return Segmentation(source, analysed, chosen, chosen.scores(analysed), fineness)


def score_texts(
    data: "Data | None" = None,
    *,
    paths: Paths = (),
    model: ModelLike = "default",
    fineness: float = 1,
    thesaurus: PathLike | None = None,
    **options: Unpack[TextOptions],
) -> Iterator[Segmentation]:
    """Score many texts as they are read, which is faster than `score_text` on each.

    Args:
        data: A DataFrame, or a list of strings or of dicts.
        paths: Files, folders or archives of any kind in docs/files.md.
        model: It, `fineness` and `thesaurus` are as for `segment`.
        **options: `text_column`, `encoding` and `on_note`.

    Example:
        >>> {scored.id: len(scored.paragraphs()) for scored in score_texts(corpus.to_frame())}
    """
    check_known(options, TextOptions)
    check_fineness(fineness)
    chosen = to_model(model).model
    classes = thesauri.for_model(chosen, to_thesaurus(thesaurus))
    articles = read_with(read_texts, data, paths, options)
    while batch := [*islice(articles, _BATCH_SIZE)]:
        texts = [AnalysedText(article.text, classes) for article in batch]
        for article, text, scores in zip(batch, texts, chosen.scores_of_all(texts), strict=True):
            source = LabelledText(article.id, article.title, article.text)
            yield Segmentation(source, text, chosen, scores, fineness)


def to_translator(language: str) -> Translator:
    if language not in LANGUAGES:
        raise UserError("bad_choice", name="language", choices=", ".join(LANGUAGES))
    return Translator(language)
