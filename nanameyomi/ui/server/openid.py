"""The log-in by OpenID Connect. Streamlit's routes talk to the provider and set the cookie.

Streamlit's public `st.user` exists only within a page, which is too late for a gate. So this reads
the cookie with Streamlit's internal helpers. If a release moves them, the server does not start.
"""

import json
from collections.abc import Sequence

from starlette.requests import HTTPConnection, Request
from starlette.responses import RedirectResponse, Response
from streamlit.auth_util import get_cookie_with_chunks, validate_auth_credentials
from streamlit.errors import StreamlitAuthError
from streamlit.user_info import generate_login_redirect_url
from streamlit.web.server.server_util import get_cookie_secret
from streamlit.web.server.starlette.starlette_app_utils import decode_signed_value
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME

from nanameyomi.errors import UserError
from nanameyomi.ui.server import access
from nanameyomi.ui.server.log_in import form, is_form_sent

_PROVIDER = "default"
_LOG_OUT_ROUTE = "/auth/logout"


class OpenIdLogIn:
    """Admits those whom the provider has logged in, if their e-mail address is allowed."""

    open_paths: Sequence[str] = ("/auth/login", "/oauth2callback", _LOG_OUT_ROUTE)

    def __init__(self, allowed_emails: Sequence[str]) -> None:
        self._allowed_emails = allowed_emails
        try:
            validate_auth_credentials(_PROVIDER)
        except StreamlitAuthError as error:
            raise UserError("bad_auth_section", reason=" ".join(str(error).split())) from error

    def ticket(self, connection: HTTPConnection) -> bytes | None:
        """Give the provider's claims, which hold the time and a random number of this log-in."""
        claims = _signed_claims(connection)
        is_allowed = claims and access.is_allowed(json.loads(claims), self._allowed_emails)
        return claims if is_allowed else None

    async def answer(self, request: Request) -> Response:
        if is_form_sent(request):  # the address is made only now, because it soon expires
            return RedirectResponse(generate_login_redirect_url(_PROVIDER), 303)
        claims = _signed_claims(request)
        if claims and not self.ticket(request):
            email = json.loads(claims).get("email") or ""
            return form(request, 403, refused_email=email, log_out_route=_LOG_OUT_ROUTE)
        return form(request, asks_password=False, has_failed=False, refused_email=None)

    def log_out(self, response: RedirectResponse) -> None:
        """Streamlit's route clears the cookies, and ends the provider's session where it can."""
        response.headers["location"] = _LOG_OUT_ROUTE


def _signed_claims(connection: HTTPConnection) -> bytes | None:
    def read(name: str) -> bytes | None:
        return decode_signed_value(get_cookie_secret(), name, connection.cookies.get(name, ""))

    return get_cookie_with_chunks(read, USER_COOKIE_NAME)
