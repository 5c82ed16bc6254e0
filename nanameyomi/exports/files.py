"""Chooses the kind of export by its file suffix, for the commands and the pages alike."""

from nanameyomi.analysis.selection import Selection
from nanameyomi.errors import UserError
from nanameyomi.exports import documents, spreadsheets, tree
from nanameyomi.exports.articles import article_rows
from nanameyomi.exports.briefing import Briefing
from nanameyomi.storage import backups

BRIEFING_SUFFIXES = (".docx", ".html", ".md")
SUFFIXES = (*BRIEFING_SUFFIXES, ".csv", ".xlsx", ".json", backups.SUFFIX)


def export_briefing(suffix: str, briefing: Briefing) -> bytes:
    """Make the content of a file with one of the `BRIEFING_SUFFIXES`."""
    if suffix == ".docx":
        from nanameyomi.exports.word import to_docx  # whose library is slow to load

        return to_docx(briefing)
    return (documents.to_markdown if suffix == ".md" else documents.to_html)(briefing).encode()


def export(suffix: str, selection: Selection, language: str) -> bytes:
    """Make the content of a file with the table or the tree of the selected articles."""
    if suffix in (".csv", ".xlsx"):
        write = spreadsheets.to_csv if suffix == ".csv" else spreadsheets.to_xlsx
        return write(article_rows(selection, language))
    if suffix == ".json":
        return tree.to_json(selection.snapshot, selection.tree, language)
    raise UserError("unknown_export", suffixes=", ".join(SUFFIXES))
