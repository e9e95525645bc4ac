"""What every reply about graded work shares: its headers, and the page that explains a refusal."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse

from grader.web import pages
from grader.web.homework.models import Attempt, Visit, Work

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
            response = _explained(request, refusal)
        except (Work.DoesNotExist, Attempt.DoesNotExist):
            response = _explained(request, Refusal("erased", 404))
        response["Cache-Control"] = "no-store"
        response.headers.setdefault("Referrer-Policy", "no-referrer")
        response.headers.setdefault("Content-Security-Policy", pages.POLICY)
        response.xframe_options_exempt = "X-Frame-Options" not in response
        return response

    return guarded


def _explained(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    """Gives back any answers that came with the request, which may be the only copy."""
    typed = {
        name.removeprefix("answer."): text
        for name, text in request.POST.dict().items()
        if name.startswith("answer.") and text
    }
    return pages.page(
        "homework/refusal", status=refusal.status, code=refusal.code, detail=refusal.detail, typed=typed
    )


def document(html: str, back: str, visit: Visit | None) -> HttpResponse:
    """One of the command line's self-contained pages, with a way back and a way out."""
    bar = pages.page("homework/back", back=back, visit=visit).content.decode()
    policy = pages.POLICY.replace(
        "style-src 'self'; img-src 'self'", "style-src 'unsafe-inline'; img-src data:"
    )
    return HttpResponse(
        html.replace("<body>", f"<body>\n{bar}", 1), headers={"Content-Security-Policy": policy}
    )
