"""What every request passes through: the content security policy and the limit on rates."""

import ipaddress
import time
from collections.abc import Callable
from threading import Lock

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from grader.practice.recent import Recent
from grader.web import pages

Handler = Callable[[HttpRequest], HttpResponse]

# A class that opens the site together may use this many seconds' allowance at once.
BURST_SECONDS = 10
ADDRESSES_KEPT = 20_000


def content_security_policy(respond: Handler) -> Handler:
    """A view that belongs in another site's frame sets a policy of its own, without `frame-ancestors`."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        response.headers.setdefault("Content-Security-Policy", f"{pages.POLICY}; frame-ancestors 'none'")
        return response

    return middleware


class Allowance:
    """A token bucket for each address, within one worker."""

    def __init__(self, per_second: float, burst: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._rate, self._burst, self._clock = per_second, burst, clock
        self._buckets: Recent[tuple[float, float]] = Recent(ADDRESSES_KEPT)
        self._lock = Lock()

    def admits(self, request: HttpRequest) -> bool:
        address = request.META.get("REMOTE_ADDR", "")
        if ":" in address and "." not in address:
            # One IPv6 subscriber has a whole /64 to choose from.
            address = ipaddress.ip_network((address.partition("%")[0], 64), strict=False)
        with self._lock:
            now = self._clock()
            tokens, then = self._buckets.get(address) or (self._burst, now)
            tokens = min(self._burst, tokens + (now - then) * self._rate)
            self._buckets.put(address, (tokens - (tokens >= 1), now))
        return tokens >= 1


def too_many_requests() -> HttpResponse:
    response = pages.refusal(429)
    response["Retry-After"] = "5"
    return response


def rate_limit(respond: Handler) -> Handler:
    allowance = Allowance(settings.GRADER_RATE_LIMIT, settings.GRADER_RATE_LIMIT * BURST_SECONDS)
    return lambda request: respond(request) if allowance.admits(request) else too_many_requests()
