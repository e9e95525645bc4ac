"""The only way that the server calls another: within a time limit, and only where an invitation leads."""

import ipaddress
import socket
import time
from typing import Any

import requests
from django.conf import settings
from urllib3.exceptions import HTTPError
from urllib3.util import parse_url

from grader.errors import GraderError

LARGEST_REPLY = 256 * 1024


class NotFetched(GraderError):
    """Its message holds no token, and nothing that the other side wrote."""


def origin_of(url: str) -> str:
    """As the library that will connect reads it, so that the two cannot be made to differ."""
    try:
        parts = parse_url(url)
    except ValueError:
        parts = None
    if not parts or parts.scheme not in ("http", "https") or not parts.host or parts.auth:
        raise NotFetched("An address must look like https://lms.example.edu.")
    is_usual = parts.port in (None, 443 if parts.scheme == "https" else 80)
    return f"{parts.scheme}://{parts.host}" + ("" if is_usual else f":{parts.port}")


def require_allowed(url: str, invited: str) -> None:
    """An LMS may keep its keys and tokens on another host, but not on one inside our own network.

    A name that is pointed elsewhere after this check fails on its certificate.
    """
    if (origin := origin_of(url)) == invited:
        return
    parts = parse_url(origin)
    try:
        found = socket.getaddrinfo((parts.host or "").strip("[]"), None) if parts.scheme == "https" else []
    except (OSError, UnicodeError):
        raise NotFetched(f"{origin} was not found.") from None
    if not found or not all(ipaddress.ip_address(each[4][0]).is_global for each in found):
        raise NotFetched(f"{origin} is neither the invited LMS, {invited}, nor a public HTTPS address.")


class PlatformSession(requests.Session):
    def __init__(self, invited: str) -> None:
        super().__init__()
        self._invited = invited
        self.headers["User-Agent"] = "regression-grader"

    def get_redirect_target(self, resp: requests.Response) -> None:
        """Never followed."""

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        require_allowed(request.url or "", self._invited)
        origin, limit = origin_of(request.url or ""), settings.GRADER_LMS_TIMEOUT
        end, content = time.monotonic() + limit, b""
        options.update(timeout=limit, stream=True)
        try:
            with super().send(request, **options) as response:
                # The timeout is for each read, and a reply that trickles in would never reach it.
                while piece := response.raw.read1(LARGEST_REPLY, decode_content=True):
                    content += piece
                    if len(content) > LARGEST_REPLY or time.monotonic() > end:
                        raise NotFetched(f"{origin} sent a reply that was too long or too slow.")
        except requests.exceptions.SSLError:
            raise NotFetched(f"{origin} has no valid certificate.") from None
        except (requests.RequestException, HTTPError):
            raise NotFetched(f"{origin} did not answer.") from None
        # The LTI library would take a redirect, perhaps to a login page, for success.
        if 300 <= response.status_code < 400:
            raise NotFetched(f"{origin} answered with a redirect ({response.status_code}).")
        response._content = content
        return response
