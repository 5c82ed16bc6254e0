"""Pairs the lines of a text with those of its translation."""

from language.sentences import LINE_BREAK


def parallel_lines(text: str, translation: str) -> list[tuple[str, str]] | None:
    """Pair the lines, with or without the blank ones, or give None if their numbers differ."""
    ours, theirs = (LINE_BREAK.split(side.strip()) for side in (text, translation))
    if len(ours) != len(theirs):
        ours, theirs = ([line for line in side if line.strip()] for side in (ours, theirs))
    return [*zip(ours, theirs, strict=True)] if len(ours) == len(theirs) else None
