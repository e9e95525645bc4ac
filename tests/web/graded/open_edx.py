"""Open edX's LTI consumer as a platform on loopback. It signs, and checks our signatures, with its own code.

It runs in an environment of its own: `python open_edx.py` prints its address, then serves these on it.
  /start?user=&role=&link=     the login address; with link=pick, for deep linking
  /auth?...                    the launch form, as JSON. The login hint can ask for a fault.
  /state                       the content items and scores that it has accepted
Only the HTTP routing, and the keeping of accepted scores, are ours.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import django
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from django.conf import settings

settings.configure(
    INSTALLED_APPS=["django.contrib.contenttypes", "django.contrib.auth", "config_models", "lti_consumer"],
    PLATFORM_NAME="Open edX",
    SECRET_KEY="for tests",
    USE_TZ=True,
)
django.setup()

from lti_consumer.data import Lti1p3LaunchData  # noqa: E402
from lti_consumer.lti_1p3.consumer import LtiAdvantageConsumer  # noqa: E402
from lti_consumer.lti_1p3.extensions.rest_framework.serializers import LtiAgsScoreSerializer  # noqa: E402

TOOL = sys.argv[1].rstrip("/")
SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
state = {"items": [], "scores": []}


def new_key():
    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    return rsa.generate_private_key(65537, 2048).private_bytes(*form).decode()


def consumer(**other):
    own = {
        "iss": SITE,
        "lti_oidc_url": f"{TOOL}/lti/login/",
        "lti_launch_url": f"{TOOL}/lti/launch/",
        "client_id": "edx-client",
        "deployment_id": "1",
        "rsa_key": KEY,
        "rsa_key_id": "edx",
        "redirect_uris": [f"{TOOL}/lti/launch/"],
        "tool_keyset_url": f"{TOOL}/.well-known/jwks.json",
    }
    made = LtiAdvantageConsumer(**own | other)
    made.enable_deep_linking(f"{TOOL}/lti/launch/", f"{SITE}/return")
    made.enable_ags(f"{SITE}/items", f"{SITE}/items/1")
    return made


def start(given):
    kind = "LtiDeepLinkingRequest" if given["link"] == "pick" else "LtiResourceLinkRequest"
    launch = Lti1p3LaunchData(json.dumps(given), given["role"], "config", given["link"], message_type=kind)
    return consumer().prepare_preflight_url(launch)


def auth(given):
    who = json.loads(given["login_hint"])
    faults = {
        "signature": {"rsa_key": OTHER_KEY},
        "issuer": {"iss": f"{SITE}/other"},
        "audience": {"client_id": "another"},
        "deployment": {"deployment_id": "2"},
    }
    made = consumer(**faults.get(who.get("fault"), {}))
    made.set_user_data(who["user"], who["role"], full_name=who["user"].title())
    made.set_context_claim("course-v1:Example+Stats+2030", context_title="Statistics")
    made.set_resource_link_claim(who["link"])
    if state["items"]:
        made.set_dl_content_launch_parameters(state["items"][0]["url"], state["items"][0]["custom"])
    if who.get("fault") == "expired":
        sign = made.key_handler.encode_and_sign
        made.key_handler.encode_and_sign = lambda message, expiration: sign(message, -5)
    return made.generate_launch_request(given | {"client_id": made.client_id})


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, content):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def do_GET(self):
        address = urlsplit(self.path)
        routes = {
            "/start": start,
            "/auth": auth,
            "/keys": lambda _: consumer().get_public_keyset(),
            "/state": lambda _: state,
        }
        self.reply(routes[address.path](dict(parse_qsl(address.query))))

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.path == "/token":
            return self.reply(consumer().access_token(dict(parse_qsl(body))))
        if self.path == "/return":
            state["items"] = consumer().check_and_decode_deep_linking_token(dict(parse_qsl(body))["JWT"])
            return self.reply({})
        assert self.path == "/items/1/scores"
        assert consumer().check_token(self.headers["Authorization"].removeprefix("Bearer "), [SCORE_SCOPE])
        LtiAgsScoreSerializer(data=json.loads(body)).is_valid(raise_exception=True)
        state["scores"].append(json.loads(body))
        return self.reply({})


server = HTTPServer(("127.0.0.1", 0), Handler)
SITE, KEY, OTHER_KEY = f"http://127.0.0.1:{server.server_port}", new_key(), new_key()
print(SITE, flush=True)
server.serve_forever()
