import csv

from nanameyomi.exports.spreadsheets import to_csv


def through_csv(cells):
    lines = to_csv({"cell": cell} for cell in cells).decode("utf-8-sig").splitlines(keepends=True)
    return [row["cell"] for row in csv.DictReader(lines)]


def test_a_negative_number_stays_a_number():
    numbers = ["-3.5", "-7", "-1,200.5", "-2.5%", "-1e-05", -3.5]
    assert through_csv(numbers) == [*map(str, numbers)]


def test_whatever_else_begins_with_a_sign_is_marked_as_text():
    cells = ["-3+5", "-3.5\n=1", "-1-A1", "-E1", "-1e", "-", "--1", "+81312345678", "=-3", " @x"]
    assert through_csv(cells) == [f"'{cell}" for cell in cells]
