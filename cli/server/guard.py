"""Who may ask: only a page that this server gave out, at the address with the secret."""

from hmac import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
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


class Guard:
    """The secret is in the path, since a cookie would go to every other port of the machine."""

    def __init__(self, app: ASGIApp, port: int, secret: str) -> None:
        self._app, self._secret = app, secret.encode()
        ending = "" if port == 80 else f":{port}"
        self._hosts = (f"127.0.0.1{ending}", f"localhost{ending}")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        why = self._objection(Headers(scope=scope), scope["path"])
        await (PlainTextResponse(why, 403) if why else self._app)(scope, receive, with_headers)

    def _objection(self, headers: Headers, path: str) -> str | None:
        host = headers.get("host", "").lower()
        if host not in self._hosts:
            return "cardlog answers only at 127.0.0.1 and localhost."
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return "cardlog answers only its own page."
        given = path.removeprefix("/").partition("/")[0]
        if not compare_digest(given.encode(errors="replace"), self._secret):
            return "Open the whole address that `cardlog serve` printed. It is new each time."
        return None
