"""Hands each file to the reader for its suffix, and reports those that cannot be read."""

from collections.abc import Iterable, Iterator
from pkgutil import resolve_name

from nanameyomi.errors import UserError
from nanameyomi.ingest.files import Files, find_sources
from nanameyomi.ingest.limits import OverLimit
from nanameyomi.ingest.options import ReadOptions
from nanameyomi.ingest.receipt import Receipt
from nanameyomi.ingest.source import Source, suffix_of
from nanameyomi.ingest.tables import InputTable, NumberedRow

# Readers are named and not imported, since their libraries together take a second to load.
_READERS = {
    "separated:read_separated": (".csv", ".tsv"),
    "records:read_json": (".json", ".jsonl", ".ndjson"),
    "records:read_parquet": (".parquet",),
    "workbooks:read_workbook": (".xlsx", ".xlsm", ".xls"),
    "plain:read_text": (".txt", ".text", ""),
    "plain:read_markdown": (".md", ".markdown"),
    "word:read_word": (".docx",),
    "pdf:read_pdf": (".pdf",),
    "web:read_html": (".html", ".htm", ".xhtml"),
    "web:read_feed": (".rss", ".atom", ".rdf", ".xml"),
}
READER_OF = {suffix: reader for reader, suffixes in _READERS.items() for suffix in suffixes}


def read_tables(files: Files, options: ReadOptions, receipt: Receipt) -> Iterator[InputTable]:
    """Yield the tables that have rows. Every other file goes in the receipt."""
    for source in find_sources(files, READER_OF.__contains__, receipt):
        n_skipped = len(receipt.skipped_rows)
        try:
            tables = _read(source, options, receipt)
        except OverLimit:
            raise
        except UserError as error:
            receipt.skipped_files.append(error.message)
            continue
        for table in tables or [InputTable(source.name)]:
            if table.rows:
                receipt.n_parsed += len(table.rows)
                table.later = _counted(table.later, receipt)
                yield table
            elif len(receipt.skipped_rows) == n_skipped:
                receipt.skip_file("no_rows", file=table.file)


def _counted(entries: Iterable[NumberedRow], receipt: Receipt) -> Iterator[NumberedRow]:
    for entry in entries:
        receipt.n_parsed += 1
        yield entry


def _read(source: Source, options: ReadOptions, receipt: Receipt) -> list[InputTable]:
    if not source.data:
        raise UserError("empty_file", file=source.name)
    reader = resolve_name(f"{__package__}.{READER_OF[suffix_of(source.name)]}")
    try:
        return [*reader(source, options, receipt)]
    except (UserError, MemoryError):
        raise
    except Exception as error:  # each library has its own, and more for a file that is cut short
        raise UserError("damaged_file", file=source.name, reason=str(error)[:200]) from error
