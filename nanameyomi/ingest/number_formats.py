"""Shows a whole number as Excel does under a format that makes a code of it, such as 000-0000.

Other formats only round or group a quantity, which is better kept as it is.
"""

import operator
import re
from functools import lru_cache

# Of a format's parts, group 1 is a digit's place, and groups 2 to 4 are text that is shown.
_PART = re.compile(r'([0#])|"([^"]*)"|[\\!](.)|([-+/:() ]|[^\x00-\x7f])|[_*].|\[[^\]]*\]')
_SECTION = re.compile(r'(?:"[^"]*"|[\\!_*].|[^;])+')
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(\d+)\]")
_TESTS = {
    "<=": operator.le, ">=": operator.ge, "<>": operator.ne,
    "<": operator.lt, ">": operator.gt, "=": operator.eq,
}  # fmt: skip
_DIGIT = "\0"


@lru_cache(1024)
def makes_code(number_format: str) -> bool:
    """Tell whether a format pads a number with zeros, or sets text among its digits."""
    return any(_layout(section) for section in _SECTION.findall(number_format)[:1])


def as_code(number: int, number_format: str) -> str:
    """Show a number that is not negative, in the first section whose condition it meets."""
    for section in _SECTION.findall(number_format):
        condition = _CONDITION.search(section)
        if not condition or _TESTS[condition[1]](number, int(condition[2])):
            if not (layout := _layout(section)):
                break
            (before, *afters), n_zeros = layout
            digits = str(number).zfill(n_zeros)
            # Places are filled from the right, and the first one takes all that is left over.
            n_over = max(len(digits) - len(afters), 0)
            places = [""] * (len(afters) - len(digits)) + [*digits[n_over:]]
            return (before + digits[:n_over] + "".join(map(operator.add, places, afters))).strip()
    return str(number)


@lru_cache(1024)
def _layout(section: str) -> tuple[list[str], int] | None:
    """Give the texts around a section's digits and the least number of those, or None."""
    parts = [*_PART.finditer(section)]
    if sum(len(part[0]) for part in parts) < len(section):  # it has a point, a comma or a date
        return None
    shown = "".join(_DIGIT if part[1] else part[2] or part[3] or part[4] or "" for part in parts)
    n_zeros = len("".join(part[1] or "" for part in parts).lstrip("#"))
    is_plain = n_zeros < 2 and not shown.replace(_DIGIT, "").strip()
    return None if is_plain or _DIGIT not in shown else (shown.split(_DIGIT), n_zeros)
