"""EUC-JP and ISO-2022-JP are read as a browser reads them."""

import pytest

from nanameyomi.ingest.decoding import decode, decode_chunks

TEXT = "①髙橋さんと山﨑さんが新しい灯台を見学した。"
# The first, second and eighth characters are at places that only Windows fills so.
EUC = b"\xad\xa1\xfc\xe2" + "橋さんと山".encode("euc_jp") + b"\xf9\xf5" + TEXT[8:].encode("euc_jp")


def as_jis(euc):
    return b"\x1b$B" + bytes(byte & 0x7F for byte in euc) + b"\x1b(B"


@pytest.mark.parametrize(("encoding", "content"), [("euc-jp", EUC), ("iso-2022-jp", as_jis(EUC))])
def test_the_characters_that_windows_adds_are_read(read, encoding, content):
    assert read("a.txt", content)[0].text == TEXT
    assert read("a.txt", content, encoding=encoding)[0].text == TEXT
    assert "".join(decode_chunks((bytes([byte]) for byte in content), encoding)) == TEXT


def test_every_pair_of_bytes_is_what_chromium_makes_of_it(browser):
    euc = bytes(
        byte for row in range(0xA1, 0xFF) for cell in range(0xA1, 0xFF) for byte in (row, cell)
    )
    script = "([name, bytes]) => new TextDecoder(name).decode(new Uint8Array(bytes))"
    with browser.new_page() as page:
        for encoding, content in (("euc-jp", euc), ("iso-2022-jp", as_jis(euc))):
            assert decode(content, encoding) == page.evaluate(script, [encoding, [*content]])


def test_english_in_utf_8_with_a_few_accents_is_not_taken_for_shift_jis():
    text = (
        "The ferry ran again on Monday, and the town came to see it off.\n" * 5 + "Neë Büdü-Suçsülâ"
    )
    assert decode(text.encode()) == text
