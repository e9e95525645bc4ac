"""An LMS on loopback that can be told to misbehave, for the benchmarks and the tests.

Its gradebook follows Moodle's: a score must be stamped in a later second than the last write, or it gets
409, and one that is not fully graded clears the grade.
"""

import json
import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import cache
from html import unescape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Lock, Thread
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import jwt
import requests
from cryptography.hazmat.primitives.asymmetric import rsa

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADING = "https://purl.imsglobal.org/spec/lti-ags/"
MEMBER = "http://purl.imsglobal.org/vocab/lis/v2/membership#"
TERMS = {"attempts": "1", "zone": "UTC", "release": "due", "shows_score": "on"}


@cache
def signing_key(name: str) -> rsa.RSAPrivateKey:
    return rsa.generate_private_key(65537, 2048)


def query_of(address: str) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(address).query))


class Browser:
    """Calls a running server as Django's test client calls the application. It keeps no cookies."""

    def __init__(self, site: str) -> None:
        self.site = site.rstrip("/")

    def get(self, path: str) -> requests.Response:
        return requests.get(self.site + path, allow_redirects=False, timeout=120)

    def post(self, path: str, data: dict[str, Any]) -> requests.Response:
        return requests.post(self.site + path, data, allow_redirects=False, timeout=120)


class MockLms(ThreadingHTTPServer):
    """`fault` is asked before each score: None, a status, "silence", "late" or "lost reply"."""

    client, deployment, request_queue_size = "client", "1", 128

    def __init__(self, fault: Callable[[], int | str | None] = lambda: None, silence: float = 1.5) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.fault, self.silence = f"http://127.0.0.1:{self.server_port}", fault, silence
        self.grades: dict[tuple[str, str], float | None] = {}
        self.history: dict[tuple[str, str], list[float | None]] = defaultdict(list)
        self.answered: Counter[int | str] = Counter()
        self.paths: list[str] = []
        self.registration: dict[str, Any] = {}
        self.configuration = {
            "issuer": self.url,
            "authorization_endpoint": f"{self.url}/auth",
            "token_endpoint": f"{self.url}/token",
            "jwks_uri": f"{self.url}/keys",
            "registration_endpoint": f"{self.url}/register",
        }
        self.written: dict[tuple[str, str], int] = {}
        self._lock = Lock()
        Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def grade(self, link: str, score: dict[str, Any]) -> int:
        key = link, score["userId"]
        with self._lock:
            if int(datetime.fromisoformat(score["timestamp"]).timestamp()) <= self.written.get(key, 0):
                return 409
            is_whole = score["gradingProgress"] == "FullyGraded" and "scoreGiven" in score
            self.grades[key] = score["scoreGiven"] / score["scoreMaximum"] if is_whole else None
            self.history[key].append(self.grades[key])
            self.written[key] = int(time.time())
        return 200

    def register(self, browser: Any, invitation: str) -> Any:
        given = {"openid_configuration": f"{self.url}/configuration", "registration_token": "once"}
        return browser.post(invitation[invitation.index("/lti/") :], given)

    def launch_form(
        self, browser: Any, user: str, role: str = "Learner", claims: Any = (), *, key: str = "own"
    ) -> dict[str, str]:
        """Log in, and give what the browser would then post. A claim set to None is left out."""
        login = {"iss": self.url, "client_id": self.client, "login_hint": user}
        asked, now = query_of(browser.post("/lti/login/", login).headers["Location"]), int(time.time())
        body = {
            "iss": self.url,
            "aud": self.client,
            "iat": now,
            "exp": now + 60,
            "nonce": asked["nonce"],
            "sub": user,
            "name": f"Student {user}",
            "email": f"{user}@{self.server_port}.example.edu",
            f"{CLAIM}version": "1.3.0",
            f"{CLAIM}message_type": "LtiResourceLinkRequest",
            f"{CLAIM}deployment_id": self.deployment,
            f"{CLAIM}roles": [MEMBER + role],
            f"{CLAIM}context": {"id": "2", "title": "Statistics 101"},
        } | dict(claims)
        body = {name: value for name, value in body.items() if value is not None}
        return {
            "state": asked["state"],
            "id_token": jwt.encode(body, signing_key(key), "RS256", {"kid": "1"}),
        }

    def launch(self, browser: Any, user: str, role: str = "Learner", claims: Any = ()) -> str:
        """The address where the user lands."""
        return browser.post("/lti/launch/", self.launch_form(browser, user, role, claims)).headers["Location"]

    @property
    def linking(self) -> dict[str, Any]:
        return {
            f"{CLAIM}message_type": "LtiDeepLinkingRequest",
            f"{LINKING}deep_linking_settings": {
                "deep_link_return_url": f"{self.url}/return",
                "accept_types": ["ltiResourceLink"],
                "accept_presentation_document_targets": ["iframe"],
            },
        }

    def add_link(self, browser: Any, exercise: Any, link: str = "1", **terms: str) -> dict[str, Any]:
        """Pick by deep linking, and give the claims that a launch of the new link carries."""
        picker = self.launch(browser, "teacher", "Instructor", self.linking)
        page = browser.post(picker, {"exercise": exercise} | TERMS | terms).text
        token = unescape(re.search(r'name="JWT" value="([^"]+)"', page)[1])
        keys = jwt.PyJWKSet.from_json(browser.get("/.well-known/jwks.json").text)
        reply = jwt.decode(token, keys[jwt.get_unverified_header(token)["kid"]], ["RS256"], audience=self.url)
        (item,) = reply[f"{LINKING}content_items"]
        return {
            f"{CLAIM}resource_link": {"id": link, "title": item["title"]},
            f"{CLAIM}custom": item["custom"],
            f"{GRADING}claim/endpoint": {
                "scope": [f"{GRADING}scope/score"],
                "lineitem": f"{self.url}/items/{link}?type_id=1",
            },
        }


class _Handler(BaseHTTPRequestHandler):
    server: MockLms

    def log_message(self, *_: object) -> None:
        pass

    def reply(self, status: int, content: object = None) -> None:
        body = json.dumps(content).encode() if content else b""
        with suppress(OSError):
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Location", f"{self.server.url}/elsewhere")
            self.end_headers()
            self.wfile.write(body)

    def do_GET(self) -> None:
        self.server.paths.append(self.path)
        key = jwt.algorithms.RSAAlgorithm.to_jwk(signing_key("own").public_key(), as_dict=True)
        known = {"/keys": {"keys": [key | {"kid": "1"}]}, "/configuration": self.server.configuration}
        self.reply(200 if self.path in known else 302, known.get(self.path))

    def do_POST(self) -> None:
        lms, length = self.server, int(self.headers["Content-Length"])
        lms.paths.append(self.path)
        if len(body := self.rfile.read(length)) < length:
            return
        if self.path == "/token":
            self.reply(200, {"access_token": "secret-access-token"})
        elif self.path == "/register":
            lms.registration = json.loads(body)
            tool = {"deployment_id": lms.deployment}
            self.reply(
                200, {"client_id": lms.client, "https://purl.imsglobal.org/spec/lti-tool-configuration": tool}
            )
        elif link := re.fullmatch(r"/items/(\w+)/scores\?type_id=1", self.path):
            self.score(link[1], json.loads(body))
        else:
            self.reply(400)

    def score(self, link: str, score: dict[str, Any]) -> None:
        lms = self.server
        fault = lms.fault()
        if fault in ("silence", "late"):
            time.sleep(lms.silence)
        status = lms.grade(link, score) if fault in (None, "late", "lost reply") else fault
        lms.answered[fault or status] += 1
        if not isinstance(fault, str):
            self.reply(status)
