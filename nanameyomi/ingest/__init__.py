"""Files to articles, with a receipt that accounts for every row."""

from nanameyomi.ingest.articles import EVERY_LAYOUT, Article, Reading, read_articles, read_tables
from nanameyomi.ingest.columns import ROLES, guess_columns
from nanameyomi.ingest.files import ENCODINGS
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.tables import Table

__all__ = [
    "ENCODINGS",
    "EVERY_LAYOUT",
    "ROLES",
    "Article",
    "Reading",
    "Receipt",
    "Table",
    "guess_columns",
    "read_articles",
    "read_tables",
]
