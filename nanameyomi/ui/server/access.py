"""Who may come in, and the rule that a server for others does not run without a log-in."""

import os
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from typing import Any

from nanameyomi.errors import UserError
from nanameyomi.read_only import is_read_only

LOOPBACK = ("127.0.0.1", "localhost", "::1")
PASSWORD_VARIABLE = "NANAMEYOMI_PASSWORD"
MIN_PASSWORD_LENGTH = 8


def password() -> str:
    return os.environ.get(PASSWORD_VARIABLE, "")


def allowed_emails(secrets: Mapping[str, Any]) -> list[str]:
    """List who may log in by OpenID Connect, since a provider such as Google admits anyone.

    The list is empty unless OpenID Connect is set up.
    """
    allowed = secrets.get("nanameyomi", {}).get("allowed_emails", [])
    if allowed and "auth" not in secrets:
        raise UserError("no_auth_section")
    return [allowed] if isinstance(allowed, str) else [*allowed]


def is_allowed(user: Mapping[str, Any], patterns: Iterable[str]) -> bool:
    """Tell whether a logged-in user's address matches one of the patterns.

    Some providers do not say whether an address is verified, so only an explicit no is refused.
    """
    if not user.get("is_logged_in") or user.get("email_verified") in (False, "false"):
        return False
    email = str(user.get("email") or "").lower()
    return any(fnmatchcase(email, pattern.lower()) for pattern in patterns)


def check_exposure(address: str | None, names: list[str], secrets: Mapping[str, Any]) -> None:
    """Raise if other computers could reach the server without a log-in.

    `names` are the host names that it answers to. With none, it answers to any.
    """
    if 0 < len(password()) < MIN_PASSWORD_LENGTH:
        raise UserError("short_password", length=MIN_PASSWORD_LENGTH)
    if allowed_emails(secrets) or password():
        return
    if address not in LOOPBACK:
        raise UserError("needs_log_in", host=address or "0.0.0.0")
    for name in names or ["*"]:
        if name not in LOOPBACK and not is_read_only():
            raise UserError("needs_log_in", host=name)
