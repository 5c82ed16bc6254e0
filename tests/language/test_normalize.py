import random
import unicodedata

import numpy as np

from language.hashing import RunHasher, hash_string
from language.normalize import normalize, original_offsets
from language.tagger import Tagger

AWKWARD = 'あ漢ｶﾞﾊﾟか\u3099e\u0301ＡA1①㍿…ﬃ \u3000\n\r\t\0\u200b\ufe0f\ud83d😀。.Ð\u1112\u1161´\\"%'


def test_tokens_tile_any_normalised_text():
    """Offsets are sums of token lengths, so MeCab must drop no character at all."""
    tagger, rng = Tagger(), random.Random(0)
    texts = ["".join(rng.choices(AWKWARD, k=30)) for _ in range(200)]
    texts.append("".join(map(chr, range(0x10100))))
    for text in map(normalize, texts):
        assert "".join(tagger.read(tag)[0] for tag in tagger.tag([text]).split("\n")[:-1]) == text


def test_offsets_lead_back_to_the_same_word():
    rng = random.Random(0)
    for _ in range(300):
        before, after = ("".join(rng.choices(AWKWARD, k=rng.randrange(12))) for _ in range(2))
        text = f"{before}ﾃﾞｰﾀ庁と{after}"
        normalized, offsets = normalize(text), original_offsets(text)
        assert len(offsets) == len(normalized) + 1
        start = normalized.index("データ庁")
        assert (
            unicodedata.normalize("NFKC", text[offsets[start] : offsets[start + 4]]) == "データ庁"
        )


def test_a_run_hashes_like_the_string_that_it_spells():
    pieces = ["日米", "", "首脳", "会", "談x"]
    hashes = np.array([hash_string(piece) for piece in pieces], np.uint64)
    hasher = RunHasher(hashes, np.array([len(piece) for piece in pieces], np.uint8))
    start, stop = np.triu_indices(len(pieces) + 1)
    expected = [hash_string("".join(pieces[i:j])) for i, j in zip(start, stop, strict=True)]
    assert hasher(start, stop).tolist() == expected
