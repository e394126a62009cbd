"""Who may ask: only a page that this server gave out, at the address with the secret."""

import secrets
import time
from hmac import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self';"
        " img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    # Not `no-referrer`, under which a browser may give the page's own origin as null.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


TICKET_SECONDS = 120


class Guard:
    """The `secret` starts every path, since a cookie would go to every other port of the machine.

    A browser is started with the `ticket` in its place, because other users can read a command
    line. The first request that shows the ticket is sent on to the secret, and no later one is.
    """

    def __init__(self, app: ASGIApp, port: int, secret: str) -> None:
        self._app, self._secret = app, secret
        ending = "" if port == 80 else f":{port}"
        self._hosts = (f"127.0.0.1{ending}", f"localhost{ending}")
        self.ticket, self._ticket_used = secrets.token_hex(16), False
        self._ticket_expires = time.monotonic() + TICKET_SECONDS

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await self._answerer(Headers(scope=scope), scope["path"])(scope, receive, with_headers)

    def _answerer(self, headers: Headers, path: str) -> ASGIApp:
        host = headers.get("host", "").lower()
        if host not in self._hosts:
            return _forbidden("cardlog answers only at 127.0.0.1 and localhost.")
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return _forbidden("cardlog answers only its own page.")
        given = path.removeprefix("/").partition("/")[0].encode(errors="replace")
        if compare_digest(given, self._secret.encode()):
            return self._app
        if compare_digest(given, self.ticket.encode()):
            return self._take_ticket()
        return _forbidden(
            "Open the whole address that `cardlog serve` printed. It is new each time."
        )

    def _take_ticket(self) -> ASGIApp:
        if self._ticket_used:
            return _forbidden(
                "This address works once, and has been used. If not by you, end `cardlog serve`"
                " now. Otherwise open the address that it printed."
            )
        if time.monotonic() > self._ticket_expires:
            return _forbidden(
                "This address has expired. Open the one that `cardlog serve` printed."
            )
        self._ticket_used = True
        # The browser keeps the part of the address after the #.
        return RedirectResponse(f"/{self._secret}/", 303)


def _forbidden(why: str) -> ASGIApp:
    return PlainTextResponse(why, 403)
