"""Finds the articles in a file that holds many, by what the file repeats for each of them."""

from nanameyomi.ingest.splitting.documents import split_document, split_lines
from nanameyomi.ingest.splitting.marks import BLANK_LINE, EACH_LINE, name_of_mark

__all__ = ["BLANK_LINE", "EACH_LINE", "name_of_mark", "split_document", "split_lines"]
