"""Cuts a long list of branches or articles into pages."""


def page_of(position: int, length: int, page_size: int) -> range:
    """Give the positions that share a page with this one.

    >>> page_of(45, length=70, page_size=40)
    range(40, 70)
    """
    start = position // page_size * page_size
    return range(start, min(start + page_size, length))
