"""Chooses the kind of export by its file suffix, for the commands and the pages alike."""

from nanameyomi.analysis.selection import Selection
from nanameyomi.errors import UserError
from nanameyomi.exports import briefing, documents, spreadsheets, tree
from nanameyomi.exports.articles import article_rows
from nanameyomi.storage import backups

SUFFIXES = (".md", ".html", ".csv", ".xlsx", ".json", backups.SUFFIX)


def export(suffix: str, selection: Selection, language: str) -> bytes:
    """Make the file's content: the briefing, the table or the tree of the selected articles."""
    if suffix in (".md", ".html"):
        render = documents.to_markdown if suffix == ".md" else documents.to_html
        return render(briefing.gather(selection, language), language).encode()
    if suffix in (".csv", ".xlsx"):
        write = spreadsheets.to_csv if suffix == ".csv" else spreadsheets.to_xlsx
        return write(article_rows(selection, language))
    if suffix == ".json":
        return tree.to_json(selection.snapshot, selection.tree, language)
    raise UserError("unknown_export", suffixes=", ".join(SUFFIXES))
