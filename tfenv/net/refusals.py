"""Says what to do when a server or a proxy turns tfenv away, which no retry would cure."""

from __future__ import annotations

import re
import ssl
from typing import TYPE_CHECKING

from tfenv.credentials import redact
from tfenv.errors import FetchError

if TYPE_CHECKING:
    import requests

_NO_LOGIN = "put the login in your netrc file or in the mirror's address, or save it with `uv auth login` or keyring"
_WRONG_LOGIN = "the server did not accept the login that was sent; check its password or token, and what it may read"
_PROXY_LOGIN = (
    "the proxy needs a valid login: put it in the proxy's address, before the host, as USER:PASSWORD and an @"
)
_AUTHORITY = "add your company's certificate to the system, or name its file in SSL_CERT_FILE"
_IDENTITY = "the server needs a valid client certificate: name a PEM file with it and its key in SSL_CLIENT_CERT"
_ASKED_FOR_IDENTITY = re.compile(r"ALERT_(CERTIFICATE_(REQUIRED|EXPIRED|UNKNOWN)|BAD_CERTIFICATE|UNKNOWN_CA)")


def hints_for(response: requests.Response) -> list[str]:
    if response.status_code == 407:
        return [_PROXY_LOGIN]
    if response.status_code in (401, 403):
        return [_WRONG_LOGIN if "Authorization" in response.request.headers else _NO_LOGIN]
    if response.status_code in (400, 495, 496) and response.url.startswith("https:"):  # as nginx answers
        return ["if the server needs a client certificate, name a PEM file with it and its key in SSL_CLIENT_CERT"]
    return []


def of_connection(url: str, error: BaseException) -> FetchError | None:
    """None if the failure may pass."""
    cause = innermost(error)
    found = redact(str(cause))
    if isinstance(cause, ssl.SSLCertVerificationError):
        return FetchError("untrusted-certificate", f"cannot trust {url}", found=found, hints=[_AUTHORITY])
    if _ASKED_FOR_IDENTITY.search(found):
        hint = _IDENTITY
    elif re.search(r"Tunnel connection failed: 407|SOCKS5 authentication", found):
        hint = _PROXY_LOGIN
    elif isinstance(error, ValueError):  # requests' errors about the form of an address
        found = "an address is not valid"
        hint = "check the scheme, host and port of this address, and of the proxy's"
    else:
        return None
    return FetchError("download-failed", f"cannot fetch {url}", found=found, hints=[hint])


def innermost(error: BaseException) -> BaseException:
    while inner := error.__cause__ or error.__context__:
        error = inner
    return error
