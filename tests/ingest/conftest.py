import pytest

from nanameyomi.ingest import EVERY_LAYOUT, ReadOptions, Receipt, read_articles


@pytest.fixture
def receipt():
    return Receipt()


@pytest.fixture
def read(tmp_path, receipt):
    """The articles of one named file. With none, it fails as an import does."""

    def read(name, content, encoding=None, sheet=None, date_order=None, **columns):
        choices = {option: columns.pop(option, None) for option in ("split_at", "has_header")}
        path = tmp_path / "upload"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        options = ReadOptions(encoding, {EVERY_LAYOUT: columns}, sheet, date_order, **choices)
        if articles := list(read_articles([(name, path)], options, receipt)):
            return articles
        raise receipt.why_empty()

    return read
