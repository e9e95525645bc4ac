"""Renders the templates as responses, and serves the stylesheet, script and icon."""

from functools import cache, lru_cache
from hashlib import sha256
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import get_script_prefix, reverse
from django.views.decorators.http import require_safe

from grader.exercise.templates import BUILT_IN, Templates
from grader.practice.drill import pages_for
from grader.render.html import Pages

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'"
)
TEMPLATES = Templates()
_PAGES = pages_for(TEMPLATES)
# Each is one request, joined from these templates.
ASSETS = {
    "site.css": ("text/css", "page.css", "practice/style.css", "web/site.css", "web/graded.css"),
    "site.js": (
        "text/javascript",
        "practice/copy.js",
        "web/changes.js",
        "web/answers.js",
        "web/graded.js",
        "web/visit.js",
    ),
    "icon.svg": ("image/svg+xml", "web/icon.svg"),
}


@cache
def _asset(name: str) -> tuple[bytes, str]:
    content = "\n".join((BUILT_IN / source).read_text("utf-8") for source in ASSETS[name][1:]).encode()
    return content, sha256(content).hexdigest()[:10]


@require_safe
def asset(request: HttpRequest, name: str) -> HttpResponse:
    if name not in ASSETS:
        raise Http404
    content, version = _asset(name)
    lifetime = "max-age=31536000, immutable" if version in request.GET else "no-cache"
    kind = f"{ASSETS[name][0]}; charset=utf-8"
    return HttpResponse(content, content_type=kind, headers={"Cache-Control": lifetime})


@lru_cache(maxsize=1024)
def _url(prefix: str, name: str, *args: object) -> str:
    return reverse(name, args=args) + (f"?{_asset(str(args[0]))[1]}" if name == "asset" else "")


def url(name: str, *args: object) -> str:
    return _url(get_script_prefix(), name, *args)


def with_query(address: str, **query: object) -> str:
    return f"{address}{'&' if '?' in address else '?'}{urlencode(query)}"


def site_address(request: HttpRequest) -> str:
    """As others reach this server, with no final slash."""
    return settings.GRADER_URL or f"{request.scheme}://{request.get_host()}"


def page(template: str, *, pages: Pages = _PAGES, status: int = 200, **context: Any) -> HttpResponse:
    """`pages` brings an assignment's own templates."""
    html = pages.render(f"web/{template}.html.j2", url=url, has_own_data=settings.GRADER_OWN_DATA, **context)
    # Markdown aligns table cells with inline styles, which our content policy forbids.
    html = html.replace(' style="text-align:', ' data-align="')
    return HttpResponse(html, status=status, headers={"Cache-Control": "private, no-cache"})


def refusal(status: int, reason: str = "") -> HttpResponse:
    """It may stand in for graded work, which is in an LMS's frame and has a key in its address."""
    response = page("refusal", status=status, code=status, reason=reason)
    response["Content-Security-Policy"], response["Referrer-Policy"] = POLICY, "no-referrer"
    response.xframe_options_exempt = True
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(400)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(403)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refusal(403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(404)


def server_error(request: HttpRequest) -> HttpResponse:
    return refusal(500)
