"""Works out which column holds an article's text, headline, date and id."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from nanameyomi.ingest.dates import parse_date

# These are the usual names of each role's column, with the likeliest first.
_NAMES = {
    "text": """
        text 本文 記事本文 記事全文 全文 本文テキスト
        body articlebody articletext bodytext fulltext content contents 内容
        postcontent 記事内容 テキスト 原稿 文章 article 記事 story speech 発言 発言内容
    """,
    "title": """
        title 見出し headline タイトル 記事タイトル 主見出し 見出 表題 題名 件名 heading subject
        posttitle
    """,
    "date": """
        date 日付 掲載日 掲載日時 配信日 配信日時 公開日 公開日時 発行日 放送日 投稿日 投稿日時
        日時 年月日 published publishedat pubdate publishdate publisheddate publicationdate
        datetime timestamp 作成日 createdat postdate 掲載年月日 発行年月日
        createdutc
    """,
    "id": """
        id 記事id articleid docid 記事番号 管理番号 番号 no uid guid
    """,
}
# Columns that stay among an article's fields, but that the product knows a use for.
_FIELD_NAMES = {
    "source": """
        source 出典 媒体 媒体名 配信元 提供元 発行元 掲載紙 紙名 新聞 メディア outlet publisher
        publication media newspaper site
    """,
    "url": "url link リンク 記事url permalink",
    "translation": "translation 翻訳 訳文 対訳 英訳 和訳 英文 english",
}
# These may as well head a kind, a summary or a number, so a far longer column beats them.
_VAGUE_NAMES = ("内容", "記事", "原稿", "article", "story", "contents")
_NAME_LISTS = {role: names.split() for role, names in _NAMES.items()}
ROLES = tuple(_NAMES)
USES = ("source", "translation")  # the user may name a column for these, as for a role

_SAMPLE_ROWS = 500  # a guess reads about this many rows, evenly spaced
_DATE_LENGTH_LIMIT = 36  # a date with its time and zone is shorter than this

Columns = dict[str, str | None]  # role to column


def named_columns(columns: Sequence[str]) -> Columns:
    """Find the column for each role by its name alone, in any case or width."""
    return {role: next(iter(columns_for(role, columns)), None) for role in ROLES}


def columns_for(role: str, columns: Sequence[str]) -> list[str]:
    """List the columns that have one of a role's usual names, the likeliest first."""
    names = _NAME_LISTS[role]
    named = (column for column in columns if _key(column) in names)
    return sorted(named, key=lambda column: names.index(_key(column)))


def find_field(use: str, columns: Iterable[str]) -> str | None:
    """Find the column that holds the "source", the "url" or the "translation"."""
    by_key = {_key(column): column for column in columns}
    return next((by_key[name] for name in _FIELD_NAMES[use].split() if name in by_key), None)


def guess_columns(columns: Sequence[str], rows: Sequence[dict[str, Any]]) -> Columns:
    """Guess the column for each role, by its name or else by its content.

    Without a telling name, the text is the column that is over twice as long as any other, and the
    date is the only column of dates.
    """
    guess, sample = named_columns(columns), rows[:: 1 + len(rows) // _SAMPLE_ROWS]
    if guess["date"] is None:
        free = (column for column in columns if column not in guess.values())
        dated = [
            column
            for column in free
            if _are_dates([row[column] for row in sample if row.get(column)])
        ]
        guess["date"] = dated[0] if len(dated) == 1 else None
    if guess["text"] is None or is_vague(guess["text"]):
        translation = find_field("translation", columns)
        others = (guess["id"], guess["date"], translation)
        length = {
            column: sum(len(row[column]) for row in sample if is_prose(row.get(column)))
            for column in columns
            if column not in others
        }
        longest, *shorter = sorted(length, key=length.__getitem__, reverse=True) or [""]
        runner_up = length[shorter[0]] if shorter else 0
        if longest != guess["title"] and length.get(longest, 0) > 2 * runner_up:
            guess["text"] = longest
        elif not guess["text"] and not any(
            size for name, size in length.items() if name != guess["title"]
        ):
            guess["text"] = translation  # with nothing to translate, 英文 is the text itself
    return guess


def is_vague(column: str) -> bool:
    """Tell whether a column's name, such as 内容, may head something other than the text."""
    return _key(column) in _VAGUE_NAMES


def _are_dates(values: list[Any]) -> bool:
    """Tell whether all are dates, and not bare numbers or texts that merely open with a date."""
    return bool(values) and all(
        isinstance(value, str)
        and len(value) < _DATE_LENGTH_LIMIT
        and not re.fullmatch(r"[\d.]+|.*。", value)
        and parse_date(value)
        for value in values
    )


@lru_cache(1024)
def _key(column: str) -> str:
    """Reduce a column's name to the form in which it is looked up: 本文（全文） becomes 本文."""
    return re.sub(
        r"(?<=\w) ?\([^()]*\)$|[\W_]", "", unicodedata.normalize("NFKC", column)
    ).casefold()


def is_prose(value: object) -> bool:
    """Tell whether a cell has words, and not just a web address, digits or signs."""
    return isinstance(value, str) and not re.fullmatch(r"https?://\S*|[\d\W]*", value)
