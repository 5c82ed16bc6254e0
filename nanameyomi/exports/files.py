"""Chooses the kind of export by its file suffix, for the commands and the pages alike."""

from collections.abc import Iterable

from nanameyomi.analysis.selection import Selection
from nanameyomi.errors import UserError
from nanameyomi.exports import documents, spreadsheets, tree
from nanameyomi.exports.articles import article_rows, rows_for_header
from nanameyomi.exports.briefing import USUAL_APP_ADDRESS, Briefing
from nanameyomi.storage import backups

BRIEFING_SUFFIXES = (".docx", ".html", ".md")
SUFFIXES = (*BRIEFING_SUFFIXES, ".csv", ".xlsx", ".json", backups.SUFFIX)


def export_briefing(suffix: str, briefing: Briefing, app_address: str | None = None) -> bytes:
    """Make the content of a file with one of the `BRIEFING_SUFFIXES`."""
    briefing = briefing.linked_to(app_address or USUAL_APP_ADDRESS)
    if suffix == ".docx":
        from nanameyomi.exports.word import to_docx  # whose library is slow to load

        return to_docx(briefing)
    return (documents.to_markdown if suffix == ".md" else documents.to_html)(briefing).encode()


def export(suffix: str, selection: Selection, language: str) -> bytes:
    """Make the content of a file with the table or the tree of the selected articles."""
    return b"".join(export_chunks(suffix, selection, language))


def export_chunks(suffix: str, selection: Selection, language: str) -> Iterable[bytes]:
    """Give the same content in pieces. Those of a CSV file are made only as they are asked for."""
    if suffix == ".csv":
        return spreadsheets.csv_chunks(
            article_rows(selection, language), rows_for_header(selection, language)
        )
    if suffix == ".xlsx":
        return [spreadsheets.to_xlsx(article_rows(selection, language))]
    if suffix == ".json":
        return [tree.to_json(selection.snapshot, selection.tree, language)]
    raise UserError("unknown_export", suffixes=", ".join(SUFFIXES))
