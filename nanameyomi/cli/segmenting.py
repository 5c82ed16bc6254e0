"""What `segment` and `models` print."""

import gc
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from language.sentences import LINE_BREAK
from nanameyomi.cli.inputs import Item, Reader, read_all
from nanameyomi.cli.output import plain, print_json, print_record
from nanameyomi.ingest import EVERY_LAYOUT, Article, Columns, ReadOptions
from nanameyomi.ingest.texts import read_texts
from nanameyomi.segments import models, thesauri
from segmentation import AnalysedText, describe_paragraphs
from segmentation.model import Cuts, Scores

_BATCH = 64  # texts


def read_with_options(
    read: Reader[Item], paths: Sequence[Path], text_column: str | None, encoding: str | None
) -> Iterator[Item]:
    columns: Columns = {"text": text_column} if text_column else {}
    return read_all(read, paths, ReadOptions(encoding, {EVERY_LAYOUT: columns}))


def print_segments(
    paths: Sequence[Path],
    model: str,
    thesaurus: Path | None,
    fineness: float,
    paragraphs: bool,
    as_json: bool,
    **reading: Any,
) -> None:
    gc.set_threshold(100_000)  # the many small objects of an analysis form no cycles
    chosen = models.get_or_read(model)
    classes = thesauri.for_model(chosen, thesauri.from_option(thesaurus))
    articles = read_with_options(read_texts, paths, **reading)
    while batch := [(own, AnalysedText(own.text, classes)) for own in islice(articles, _BATCH)]:
        for (article, text), scores in zip(
            batch, chosen.scores_of_all([text for _, text in batch]), strict=True
        ):
            cuts = chosen.cuts(scores, fineness)
            if as_json:
                described = {"paragraphs": _paragraph_rows(text, cuts)} if paragraphs else {}
                print_json(
                    {"id": article.id, "points": _point_rows(text, scores, cuts)} | described
                )
            else:
                _print_paragraphs(article, text, cuts)


def _point_rows(text: AnalysedText, scores: Scores, cuts: Cuts) -> list[dict[str, Any]]:
    columns = text.offsets.tolist(), scores.round(6).tolist(), cuts.tolist()
    return [
        {"offset": offset, "score": score, "boundary": is_cut}
        for offset, score, is_cut in zip(*columns, strict=True)
    ]


def _paragraph_rows(text: AnalysedText, cuts: Cuts) -> list[dict[str, Any]]:
    return [
        {
            "start": paragraph.start,
            "stop": paragraph.stop,
            "keywords": paragraph.keywords,
            "key_sentence": text.sentence_text(paragraph.key_sentence),
        }
        for paragraph in describe_paragraphs(text, cuts)
    ]


def _print_paragraphs(article: Article, text: AnalysedText, cuts: Cuts) -> None:
    """With headings, which `train` and `evaluate` read back as boundaries."""
    print(plain(f"# {article.title or article.id}"), end="\n\n")
    for number, paragraph in enumerate(describe_paragraphs(text, cuts), 1):
        print(plain(f"## {number}. {', '.join(paragraph.keywords)}".rstrip()))
        lines = LINE_BREAK.split(text.text[paragraph.start : paragraph.stop])
        print(*map(plain, lines), sep="\n", end="\n\n")


def print_models(*, as_json: bool) -> None:
    for name in models.names():
        model = models.get(name)
        row = {
            "name": name,
            "method": model.method,
            "n_cues": len(model.weights),
            "n_texts": models.n_own_texts(model),
        }
        print_record(row, as_json=as_json)
