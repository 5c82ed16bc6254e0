import random

from language.hashing import distinct_lines


def test_distinct_lines_give_the_text_back_and_are_few():
    rng = random.Random(0)
    for n_lines in (0, 1, 7, 5000):
        kinds = ["".join(rng.choices("あ𠮷a\t1", k=rng.randrange(6))) for _ in range(50)]
        lines = rng.choices(kinds, k=n_lines)
        listed, places = distinct_lines("".join(f"{line}\n" for line in lines))
        assert [listed[place] for place in places] == lines
    assert len(listed) < n_lines / 10
