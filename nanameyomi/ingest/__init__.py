"""Reads files as articles, with a receipt that accounts for every row."""

from nanameyomi.ingest.articles import (
    DATE_AS_WRITTEN,
    Article,
    analysed_text,
    as_text,
    read_article_tables,
    read_articles,
)
from nanameyomi.ingest.columns import ROLES, USES, Columns, find_field
from nanameyomi.ingest.dates import time_of_day
from nanameyomi.ingest.decoding import ENCODINGS
from nanameyomi.ingest.options import EVERY_LAYOUT, ReadOptions
from nanameyomi.ingest.preview import Preview, preview_files
from nanameyomi.ingest.receipt import Receipt

__all__ = [
    "DATE_AS_WRITTEN",
    "ENCODINGS",
    "EVERY_LAYOUT",
    "ROLES",
    "USES",
    "Article",
    "Columns",
    "Preview",
    "ReadOptions",
    "Receipt",
    "analysed_text",
    "as_text",
    "find_field",
    "preview_files",
    "read_article_tables",
    "read_articles",
    "time_of_day",
]
