"""Checks a launch. The library verifies the token; the state and nonce are ours, as its own need cookies."""

import secrets
import time
from datetime import timedelta
from typing import Annotated, Any

import jwt
import msgspec
from django.core import signing
from django.db import IntegrityError, transaction
from django.http import HttpRequest, QueryDict
from django.utils import timezone
from lti_tool.utils import DjangoToolConfig
from msgspec import Struct, field
from pylti1p3.contrib.django.message_launch import DjangoMessageLaunch
from pylti1p3.exception import LtiException

from grader.web.homework.models import Platform, UsedNonce
from grader.web.homework.replies import Refusal
from grader.web.lti.fetching import NotFetched, PlatformSession
from grader.web.pages import with_query

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
_MEMBER = "http://purl.imsglobal.org/vocab/lis/v2/membership"
# Roles in this course. Somebody who teaches elsewhere in the institution may be a student here.
STAFF_ROLES = {f"{_MEMBER}#Instructor", f"{_MEMBER}#Administrator", "Instructor"}
ASSISTANT, LEARNER = f"{_MEMBER}/Instructor#TeachingAssistant", f"{_MEMBER}#Learner"
# Keys are kept this long, and fetched again for an unknown one no more often than that.
KEYS_SECONDS, REFETCH_SECONDS = 600, 5
STATE_LIFETIME = timedelta(minutes=10)

Id = Annotated[str, msgspec.Meta(pattern=r"^[^\x00]{1,255}\Z")]
Text = Annotated[str, msgspec.Meta(pattern=r"^[^\x00]*\Z")]


class Named(Struct, frozen=True):
    id: Id
    title: Text | None = None


class Grading(Struct, frozen=True):
    scope: tuple[str, ...] = ()
    lineitem: Text | None = None


class Linking(Struct, frozen=True, omit_defaults=True):
    deep_link_return_url: str
    data: Any = None


class Lis(Struct, frozen=True):
    person_sourcedid: str | None = None


class Claims(Struct, frozen=True, kw_only=True):
    sub: Id
    name: str | None = None
    given_name: str | None = None
    family_name: str | None = None
    email: str | None = None
    deployment: Id = field(name=f"{CLAIM}deployment_id")
    roles: tuple[str, ...] = field(name=f"{CLAIM}roles")
    context: Named = field(name=f"{CLAIM}context")
    target: str = field(name=f"{CLAIM}target_link_uri", default="")
    link: Named | None = field(name=f"{CLAIM}resource_link", default=None)
    custom: dict[str, Any] | None = field(name=f"{CLAIM}custom", default=None)
    lis: Lis | None = field(name=f"{CLAIM}lis", default=None)
    grading: Grading | None = field(
        name="https://purl.imsglobal.org/spec/lti-ags/claim/endpoint", default=None
    )
    linking: Linking | None = field(
        name="https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings", default=None
    )

    @property
    def is_staff(self) -> bool:
        # Open edX calls a student who moderates its forum an assistant too.
        is_assistant = ASSISTANT in self.roles and LEARNER not in self.roles
        return is_assistant or not STAFF_ROLES.isdisjoint(self.roles)

    @property
    def is_learner(self) -> bool:
        return any(role.rpartition("#")[2] in ("Learner", "Student") for role in self.roles)


def login_address(given: QueryDict, launch_url: str) -> str:
    """Where to send the browser for a token. Nothing is stored, so strangers cannot fill the database."""
    issuer, client = (given.get(name, "").replace("\0", "") for name in ("iss", "client_id"))
    known = Platform.objects.select_related("registration").filter(
        registration__is_active=True, registration__issuer=issuer
    )
    found = list(known.filter(registration__client_id=client) if client else known)
    if len(found) != 1:
        raise Refusal("platform", 400)
    if not given.get("login_hint"):
        raise Refusal("message", 400, "The login has no login_hint.")
    registration, nonce = found[0].registration, secrets.token_urlsafe(24)
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": registration.client_id,
        "redirect_uri": launch_url,
        "state": signing.dumps([found[0].pk, nonce], salt="login"),
        "nonce": nonce,
    } | {hint: given[hint] for hint in ("login_hint", "lti_message_hint") if hint in given}
    return with_query(registration.auth_url, **query)


_key_sets: dict[str, tuple[Any, float]] = {}


class _Launch(DjangoMessageLaunch):
    def fetch_public_key(self, key_set_url: str) -> Any:
        keys, fetched = _key_sets.get(key_set_url, ({"keys": []}, float("-inf")))
        is_known = self._jwt["header"].get("kid") in [key.get("kid") for key in keys["keys"]]
        if time.monotonic() - fetched > (KEYS_SECONDS if is_known else REFETCH_SECONDS):
            try:
                reply = self._requests_session.get(key_set_url).content
                keys = {"keys": msgspec.json.decode(reply, type=_KeySet).keys}
            except (NotFetched, msgspec.DecodeError) as error:
                detail = str(error) if isinstance(error, NotFetched) else "Its reply was not a key set."
                raise Refusal("keys", 502, detail) from None
            _key_sets[key_set_url] = keys, time.monotonic()
        return keys


class _KeySet(Struct):
    keys: list[dict[str, Any]]


def launched(request: HttpRequest) -> tuple[Platform, Claims]:
    try:
        state = signing.loads(request.POST.get("state", ""), salt="login", max_age=STATE_LIFETIME)
    except signing.BadSignature:
        raise Refusal("state", 400) from None
    platform = Platform.objects.select_related("registration").filter(pk=state[0]).first()
    if not platform or not platform.registration.is_active:
        raise Refusal("platform", 400)
    config = DjangoToolConfig(platform.registration.uuid)
    with PlatformSession(platform.origin) as session:
        body = _verified(_Launch(request, config, requests_session=session), platform)  # type: ignore[no-untyped-call]
    if body.get("nonce") != state[1]:
        raise Refusal("nonce", 400)
    _consume(state[1])
    try:
        claims = msgspec.convert(body, Claims)
    except msgspec.ValidationError as error:
        raise Refusal("message", 400, f"{error}.") from None
    if not platform.registration.deployments.filter(deployment_id=claims.deployment, is_active=True).exists():
        raise Refusal("deployment", 403, f"grader admin deployment {platform.pk} {claims.deployment}")
    return platform, claims


def _verified(launch: _Launch, platform: Platform) -> dict[str, Any]:
    """The token's claims, once it is known to be from this platform, for us, and in date."""
    registration = platform.registration
    # An LMS whose clock is a little ahead is no threat; the nonce is what proves a token new.
    options: dict[str, Any] = {
        "verify_aud": False,
        "verify_iat": False,
        "verify_nbf": False,
        "require": ["exp"],
    }
    launch.set_auto_validation(False).set_jwt_verify_options(options)
    try:
        body: dict[str, Any] = dict(launch.validate_jwt_format().get_launch_data())
    except (LtiException, TypeError, ValueError):
        raise Refusal("message", 400, "It has no readable id_token.") from None
    if body.get("iss") != registration.issuer:
        raise Refusal("issuer", 400)
    client = registration.client_id
    if body.get("aud") not in (client, [client]) or body.get("azp") not in (None, client):
        raise Refusal("audience", 400)
    try:
        launch.validate_registration().validate_jwt_signature()
    except (LtiException, jwt.PyJWTError, AttributeError) as error:
        is_expired = isinstance(error.__cause__, jwt.ExpiredSignatureError)
        raise Refusal("token expired" if is_expired else "signature", 400) from None
    try:
        launch.validate_message()
    except (LtiException, AttributeError, TypeError) as error:
        raise Refusal("message", 400, f"{error}.") from None
    if not (launch.is_resource_launch() or launch.is_deep_link_launch()):
        raise Refusal("message", 400, "Only resource links and deep linking are supported.")
    return body


def _consume(nonce: str) -> None:
    try:
        with transaction.atomic():
            # By then its state has expired too, with room for clocks that differ.
            UsedNonce.objects.filter(time__lt=timezone.now() - 6 * STATE_LIFETIME).delete()
            UsedNonce.objects.create(nonce=nonce)
    except IntegrityError:
        raise Refusal("nonce", 400) from None
