"""The tables about one article or text. Each stands behind the method of `Corpus` with its name."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nanameyomi.analysis.neighbours import SimilarityQuery
from nanameyomi.analysis.snapshot import Snapshot
from nanameyomi.analysis.version_pairs import pair_versions
from nanameyomi.api.arguments import to_strings
from nanameyomi.api.records import Record, similar_hits
from nanameyomi.errors import UserError
from nanameyomi.search import differences as text_differences
from nanameyomi.search.parallel import align_or_whole, sentences_of
from nanameyomi.storage import lookup

if TYPE_CHECKING:
    from nanameyomi.api.corpus import Corpus


def find_article(corpus: "Corpus", id_: str | int, row: int | None) -> tuple[Snapshot, int]:
    """Give the current snapshot, and the row of an article's latest version in it."""
    snapshot = corpus.snapshot()
    ids, rows = (to_strings(id_), []) if row is None else ([], [row])
    found = snapshot.contents.corrections.current(max(lookup.rows_of(snapshot.entry, ids, rows)))
    if not snapshot.contents.is_present[found]:
        raise UserError("article_is_removed")
    return snapshot, found


def neighbours(snapshot: Snapshot, row: int, top: int, by_tree: bool) -> list[tuple[int, Record]]:
    (article,) = snapshot.articles([row])
    query = SimilarityQuery(snapshot, article.title, article.text, row)
    return similar_hits(snapshot, query, top, by_tree=by_tree)


def versions(snapshot: Snapshot, row: int) -> Iterator[tuple[int, Record]]:
    for pair in pair_versions(snapshot, row):
        other = pair.other
        fields = {"id": other.id, "title": other.title, "text": other.text, "date": other.date}
        standing = {"is_older": pair.is_other_older, "is_replaced": pair.is_other_replaced}
        yield pair.other_row, fields | standing


def differences(snapshot: Snapshot, row: int) -> Iterator[Record]:
    for pair in pair_versions(snapshot, row):
        version = {"row": pair.other_row, "id": pair.other.id}
        for field in ("title", "text"):
            old, new = getattr(pair.old, field), getattr(pair.new, field)
            for kind, text in text_differences.differences(old, new):
                yield version | {"field": field, "kind": kind, "text": text}


def side_by_side(snapshot: Snapshot, row: int) -> Iterator[Record]:
    (article,) = snapshot.articles([row])
    for original, translation in align_or_whole(article.text, article.field("translation")):
        yield {"text": original, "translation": translation}


def translation_examples(snapshot: Snapshot, text: str, top: int) -> Iterator[Record]:
    if not len(memory := snapshot.contents.translations):
        raise UserError("no_translations", name=snapshot.entry.name)
    for sentence in sentences_of(text):
        examples = memory.closest(sentence, top)
        articles = snapshot.articles(example.row for example in examples)
        for (row, pair, score, is_reversed), article in zip(examples, articles, strict=True):
            match, counterpart = pair[::-1] if is_reversed else pair
            source = {"score": score, "row": row, "id": article.id}
            yield {"sentence": sentence, "match": match, "counterpart": counterpart} | source
