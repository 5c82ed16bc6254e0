"""What `segment` and `models` print."""

import gc
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from language.sentences import LINE_BREAK
from nanameyomi.cli.output import plain, print_json, print_row, tell
from nanameyomi.ingest import EVERY_LAYOUT, Article, Reading, Receipt
from nanameyomi.ingest.files import Files
from nanameyomi.ingest.texts import read_texts
from nanameyomi.segments import models, thesauri
from segmentation import AnalysedText, describe_paragraphs
from segmentation.model import Cuts, Scores

Item = TypeVar("Item")

_BATCH = 64  # texts


def read_all(
    read: Callable[[Files, Reading, Receipt], Iterator[Item]],
    paths: Sequence[Path],
    text_column: str | None,
    encoding: str | None,
) -> Iterator[Item]:
    """Tells what was skipped, and fails if that was everything."""
    receipt, n_read = Receipt(), 0
    reading = Reading(encoding, {EVERY_LAYOUT: {"text": text_column} if text_column else {}})
    for item in read([(path.name or str(path), path) for path in paths], reading, receipt):
        n_read += 1
        yield item
    if not n_read:
        raise receipt.why_empty()
    for note in receipt.remarks():
        tell(note.text())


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
    classes = (
        thesauri.load(thesaurus.name, thesaurus) if thesaurus else thesauri.get(chosen.thesaurus)
    )
    articles = read_all(read_texts, paths, **reading)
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
            "n_texts": len(model.trained_on),
        }
        if as_json:
            print_json(row)
        else:
            print_row(*row.values())
