"""A zip's members have the same names on every system and version of Python."""

import os
import struct
import zipfile
import zlib
from types import SimpleNamespace

import pytest

from tests.making import as_legacy_zip

# In Shift_JIS, the second byte of 表, 予 and ソ is a backslash.
NAMES = ["記事/運航の発表.txt", "記事/出荷の予想.txt", "ソ連/開館.txt", "記事/時刻表"]


@pytest.fixture(autouse=True, params=[("/", None), ("\\", "/")], ids=["posix", "windows"])
def separators(request, monkeypatch):
    sep, altsep = request.param
    system = SimpleNamespace(**vars(os) | {"sep": sep, "altsep": altsep})
    monkeypatch.setattr(zipfile, "os", system)


@pytest.fixture
def ids(read):
    def ids(names, fields=None):
        members = {name: f"本文{number}だ。" for number, name in enumerate(names)}
        return [article.id for article in read("a.zip", as_legacy_zip(members, fields))]

    return ids


def unicode_path(name, ordinary_name):
    content = struct.pack("<BL", 1, zlib.crc32(ordinary_name)) + name.encode()
    return struct.pack("<HH", 0x7075, len(content)) + content


@pytest.mark.parametrize("encoding", ["cp932", "utf-8", "euc_jp"])
def test_names_that_state_no_encoding(ids, encoding):
    assert ids([name.encode(encoding) for name in NAMES]) == NAMES


@pytest.mark.parametrize("name", ["表.txt", "予定.txt", "発表.txt", "能.txt", "ソフト.txt"])
def test_one_short_name_in_shift_jis(ids, name):
    assert ids([name.encode("cp932")]) == [name]


def test_backslashes_between_folders(ids):
    names = ["予定表\\", "予定表\\運航の発表.txt"]
    assert ids([name.encode("cp932") for name in names]) == ["予定表/運航の発表.txt"]


def test_the_unicode_path_field_has_what_shift_jis_lacks(ids):
    names = ["𠮷田さんの発表.txt", *NAMES]
    ordinary = [name.encode("cp932", "replace") for name in names]
    timestamp = struct.pack("<HHBL", 0x5455, 5, 1, 0)
    fields = {ordinary[n]: timestamp + unicode_path(names[n], ordinary[n]) for n in (0, 2)}
    assert ids(ordinary, fields) == names


def test_the_field_of_a_renamed_member_is_out_of_date(ids):
    assert ids([b"new.txt"], {b"new.txt": unicode_path("古い.txt", b"old.txt")}) == ["new.txt"]


def test_a_line_feed_in_one_name_does_not_shift_the_others(ids):
    assert ids([b"a\nb.txt", b"c.txt"]) == ["a b.txt", "c.txt"]
