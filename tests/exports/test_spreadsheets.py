import csv
import tracemalloc

from nanameyomi.exports.spreadsheets import csv_chunks, to_csv


def through_csv(cells):
    lines = to_csv({"cell": cell} for cell in cells).decode("utf-8-sig").splitlines(keepends=True)
    return [row["cell"] for row in csv.DictReader(lines)]


def test_a_negative_number_stays_a_number():
    numbers = ["-3.5", "-7", "-1,200.5", "-2.5%", "-1e-05", -3.5]
    assert through_csv(numbers) == [*map(str, numbers)]


def test_whatever_else_begins_with_a_sign_is_marked_as_text():
    cells = ["-3+5", "-3.5\n=1", "-1-A1", "-E1", "-1e", "-", "--1", "+81312345678", "=-3", " @x"]
    assert through_csv(cells) == [f"'{cell}" for cell in cells]


def test_the_memory_of_a_csv_file_does_not_grow_with_its_rows():
    rows = ({"text": f"{number}行目だ。" * 100} for number in range(20_000))
    tracemalloc.start()
    try:
        sizes = [*map(len, csv_chunks(rows, [{"text": ""}]))]
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < sum(sizes) / 5
