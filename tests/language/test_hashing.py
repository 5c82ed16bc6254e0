import random

import pytest

from language.hashing import LineTable


@pytest.mark.parametrize("slot_bits", [3, 20])
def test_a_line_table_gives_every_line_its_own_number(monkeypatch, slot_bits):
    monkeypatch.setattr("language.hashing._SLOT_BITS", slot_bits)
    rng, numbers, asked = random.Random(0), {}, []

    def number_of(line):
        asked.append(line)
        return numbers.setdefault(line, len(numbers))

    table = LineTable(number_of)
    kinds = ["".join(rng.choices("あ𠮷a\t1", k=rng.randrange(6))) for _ in range(50)]
    for n_lines in (0, 1, 7, 500, 50_000):
        lines = rng.choices(kinds, k=n_lines)
        lines[n_lines // 2 :: 40_000] = ["長" * 70_000] * bool(n_lines)
        found = table.numbers("".join(f"{line}\n" for line in lines))
        assert found.tolist() == [numbers[line] for line in lines]
    assert len(asked) < 1000
