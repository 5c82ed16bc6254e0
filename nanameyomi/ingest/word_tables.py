"""Pairs the cells of a Word table with their labels, which may stand above them or beside them."""

from itertools import chain

from nanameyomi.ingest.tables import count_roles


def labelled_cells(rows: list[list[str]], *, is_beside_text: bool) -> list[str]:
    """Give a line such as "媒体：汐見新聞" for each value, if a label names an article's part."""
    if not rows:
        return []
    rows = [[cell.strip().removesuffix("：") for cell in row] for row in rows]
    first, *rest = rows
    beside = [cell for row in rows if len(row) % 2 == 0 for cell in row[::2]]
    n_above, n_beside = count_roles(first), count_roles(beside)
    is_grid = bool(rest) and all(len(row) == len(first) for row in rest)
    # Where only the corner cell is a known name, two rows of several cells are a header and values.
    if is_grid and n_above and (n_above, len(first) > 2 == len(rows)) > (n_beside, False):
        # Many rows beside a text of the document's own are its schedule or list, and no articles.
        if is_beside_text and rest[1:]:
            return []
        return [f"{name}：{cell}" for row in rest for name, cell in zip(first, row, strict=True)]
    if not n_beside:
        return []
    paired = (row if len(row) % 2 else map("{}：{}".format, row[::2], row[1::2]) for row in rows)
    return [*chain(*paired)]
