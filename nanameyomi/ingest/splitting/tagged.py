"""Reads records whose lines open with tags such as ＼Ｔ１＼, as on newspapers' data discs."""

import re
import unicodedata
from collections.abc import Sequence

from nanameyomi.ingest.dates import parse_date
from nanameyomi.ingest.lines import Line

_TAG = re.compile(r"[＼\\](\w\w)[＼\\]")
_ROLES = {"T1": "title", "T2": "text", "AF": "date"}


def tagged_rows(lines: Sequence[Line]) -> list[dict[str, str]]:
    """Make a row at each return of the first tag. There are none if the file has no such tags."""
    if not (lines and (first := _TAG.match(lines[0].text))):
        return []
    records: list[dict[str, list[str]]] = []
    column = ""
    for line in lines:
        if tag := _TAG.match(line.text):
            name = unicodedata.normalize("NFKC", tag[1])
            column = _ROLES.get(name, f"tag {name}")
            records += [{}] * (tag[1] == first[1])
        records[-1].setdefault(column, []).append(line.text[tag.end() if tag else 0 :])
    rows = [{column: "\n".join(texts) for column, texts in record.items()} for record in records]
    for row in rows:
        if short := re.fullmatch(r"(\d\d)(\d\d)(\d\d)", row.get("date", "")):
            row["date"] = parse_date("/".join(short.groups()), "ymd") or short[0]
    return rows if any("text" in row for row in rows) else []
