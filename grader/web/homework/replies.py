"""What every reply about graded work shares: its headers, and the page that explains a refusal."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse

from grader.web import pages
from grader.web.homework.models import Attempt, Work

View = Callable[..., HttpResponse]


class Refusal(Exception):
    """`code` names the wording in `web/homework/refusal.html.j2`."""

    def __init__(self, code: str, status: int = 403, detail: str = "") -> None:
        super().__init__(code)
        self.code, self.status, self.detail = code, status, detail


def confidential(view: View) -> View:
    """Explains a refusal, and keeps the reply and its address out of caches and other sites' logs.

    Any site may frame it, as nobody can aim a click at a page without knowing its key.
    """

    @wraps(view)
    def guarded(request: HttpRequest, **address: Any) -> HttpResponse:
        try:
            response = view(request, **address)
        except Refusal as refusal:
            response = _explained(refusal)
        except (Work.DoesNotExist, Attempt.DoesNotExist):
            response = _explained(Refusal("erased", 404))
        response["Cache-Control"] = "no-store"
        response.headers.setdefault("Referrer-Policy", "no-referrer")
        response.headers.setdefault("Content-Security-Policy", pages.POLICY)
        response.xframe_options_exempt = "X-Frame-Options" not in response
        return response

    return guarded


def _explained(refusal: Refusal) -> HttpResponse:
    return pages.page("homework/refusal", status=refusal.status, code=refusal.code, detail=refusal.detail)


def document(html: str, back: str) -> HttpResponse:
    """One of the command line's self-contained pages, with a way back."""
    link = pages.page("homework/back", back=back).content.decode()
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'"
    return HttpResponse(
        html.replace("<body>", f"<body>\n{link}", 1), headers={"Content-Security-Policy": policy}
    )
