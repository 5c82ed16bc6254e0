import random
import re

import numpy as np
import pytest

from language.tokens import TEXT_END
from nanameyomi.search import substrings
from nanameyomi.search.substrings import GAP, Texts, to_units


@pytest.mark.parametrize("seed", range(4))
def test_counts_agree_with_looking_at_every_place(seed, monkeypatch):
    monkeypatch.setattr(substrings, "_BLOCKS_AT_ONCE", 8)
    rng = random.Random(seed)
    common, rare = "あいう猫a ", [chr(code) for code in range(0x4E00, 0x4F00)] + ["𠮟"] * 9

    def text():
        letters = rng.choice([common, rare])
        return re.sub(
            " +", " ", "".join(rng.choices(letters, k=rng.choice([0, 1, 30, 511, 512, 1500])))
        )

    texts = [text() for _ in range(60)]
    joined = Texts.join(to_units(text + TEXT_END) for text in texts)
    for source in filter(None, texts * 3):
        start = rng.randrange(len(source))
        wanted = source[start : start + rng.choice([1, 2, 3, 20, 700])]
        expected = np.array(
            [sum(text.startswith(wanted, at) for at in range(len(text))) for text in texts]
        )
        among = np.array([rng.random() < 0.3 for _ in texts])
        assert np.array_equal(joined.count(wanted), expected)
        numbers = joined.ends.searchsorted(joined.find(wanted, among))
        assert np.array_equal(np.bincount(numbers, minlength=60)[among], expected[among])
        if letters := wanted[:20].replace(" ", ""):
            regex = f"(?={' ?'.join(letters)})"
            expected = [len(re.findall(regex, text)) for text in texts]
            assert joined.count(GAP.join(letters)).tolist() == expected
