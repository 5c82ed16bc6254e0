"""The switch that makes a server a demo. Every way to change stored data checks it."""

import os

from nanameyomi.errors import UserError

VARIABLE = "NANAMEYOMI_READ_ONLY"


def is_read_only() -> bool:
    return os.environ.get(VARIABLE, "") not in ("", "0")


def check_writable() -> None:
    if is_read_only():
        raise UserError("read_only")
