"""Registers an LMS that an administrator has invited: dynamically, or from pasted values."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from hashlib import sha256
from typing import Annotated, Any, TypeVar
from urllib.parse import urlsplit

import msgspec
import requests
from django.db import IntegrityError, transaction
from django.utils import timezone
from lti_tool.models import Key, LtiRegistration
from msgspec import Struct, field

from grader.errors import GraderError
from grader.web.homework.models import Invitation, Platform, new_key
from grader.web.lti.fetching import PlatformSession, origin_of, require_allowed
from grader.web.lti.outbox import SCORE_SCOPE

INVITATION_DAYS = 7
LOOPBACK = ("localhost", "127.0.0.1", "::1")
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
NAME = "Regression homework"

# The longest that django-lti stores.
Value = Annotated[str, msgspec.Meta(pattern=r"^[^\x00-\x20]{1,200}\Z")]
Reply = TypeVar("Reply")


class Endpoints(Struct, frozen=True):
    """Under the names that OpenID gives them."""

    issuer: Value
    authorization_endpoint: Value
    token_endpoint: Value
    jwks_uri: Value
    authorization_server: Value | None = None
    registration_endpoint: str = ""


class _Deployed(Struct, frozen=True):
    deployment_id: Value | None = None


class _Registered(Struct, frozen=True):
    client_id: Value
    tool: _Deployed = field(name=TOOL, default=_Deployed())


class Addresses(Struct, frozen=True):
    """Ours."""

    login: str
    launch: str
    keys: str


def make_key() -> None:
    if not Key.objects.active().exists():
        Key.objects.generate()


def invite(lms: str) -> str:
    """The key to an invitation. Only its digest is stored."""
    origin, key = origin_of(lms), new_key()
    if origin.startswith("http:") and urlsplit(origin).hostname not in LOOPBACK:
        raise GraderError(f"{origin}: an LMS needs HTTPS, unless it is on this machine.")
    expires = timezone.now() + timedelta(days=INVITATION_DAYS)
    Invitation.objects.create(digest=_digest(key), origin=origin, expires=expires)
    return key


def invitation_for(key: str) -> Invitation | None:
    return Invitation.objects.filter(digest=_digest(key), expires__gt=timezone.now()).first()


def _digest(key: str) -> str:
    return sha256(key.encode()).hexdigest()


def register_dynamically(invitation: Invitation, configuration: str, token: str, ours: Addresses) -> Platform:
    if origin_of(configuration) != invitation.origin:
        raise GraderError(f"This invitation is for {invitation.origin}, not {origin_of(configuration)}.")
    if not (token.isascii() and token.isprintable()):
        raise GraderError("The registration token is damaged. Start again from the LMS.")
    headers = {"Accept": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
    with PlatformSession(invitation.origin) as session:
        endpoints = _read(session.get(configuration, headers=headers), Endpoints, "its configuration")
        _check(endpoints, invitation)
        require_allowed(endpoints.registration_endpoint, invitation.origin)
        reply = session.post(endpoints.registration_endpoint, json=_description(ours), headers=headers)
    registered = _read(reply, _Registered, "the registration")
    deployment = registered.tool.deployment_id
    return _store(invitation, endpoints, registered.client_id, [deployment] if deployment else [])


def register_pasted(invitation: Invitation, values: dict[str, str]) -> Platform:
    given = {name: text.strip() for name, text in values.items() if text.strip()}
    with _explaining("A value is missing, too long or holds a space"):
        endpoints = msgspec.convert(given, Endpoints)
        client = msgspec.convert(given, _Registered).client_id
        deployments = msgspec.convert(given.get("deployments", "").replace(",", " ").split(), list[Value])
    _check(endpoints, invitation)
    return _store(invitation, endpoints, client, deployments)


@contextmanager
def _explaining(problem: str) -> Iterator[None]:
    try:
        yield
    except msgspec.DecodeError as error:
        raise GraderError(f"{problem}: {error}.") from None


def _read(response: requests.Response, kind: type[Reply], what: str) -> Reply:
    if not response.ok:
        raise GraderError(f"The LMS answered {response.status_code} for {what}. Start again from the LMS.")
    with _explaining(f"The LMS's reply for {what} cannot be used"):
        return msgspec.json.decode(response.content, type=kind)


def _check(endpoints: Endpoints, invitation: Invitation) -> None:
    for url in (endpoints.authorization_endpoint, endpoints.token_endpoint, endpoints.jwks_uri):
        require_allowed(url, invitation.origin)


def _description(ours: Addresses) -> dict[str, Any]:
    return {
        "application_type": "web",
        "client_name": NAME,
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": ours.login,
        "redirect_uris": [ours.launch],
        "jwks_uri": ours.keys,
        "scope": SCORE_SCOPE,
        TOOL: {
            "domain": urlsplit(ours.launch).netloc,
            "target_link_uri": ours.launch,
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "messages": [{"type": "LtiDeepLinkingRequest", "target_link_uri": ours.launch, "label": NAME}],
        },
    }


def _store(invitation: Invitation, endpoints: Endpoints, client: str, deployments: Sequence[str]) -> Platform:
    try:
        with transaction.atomic():
            if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
                raise GraderError("This invitation has been used. Ask for another.")
            registration = LtiRegistration.objects.create(
                name=invitation.origin[:255],
                issuer=endpoints.issuer,
                client_id=client,
                audience=endpoints.authorization_server or "",
                auth_url=endpoints.authorization_endpoint,
                token_url=endpoints.token_endpoint,
                keyset_url=endpoints.jwks_uri,
            )
            platform = Platform.objects.create(registration=registration, origin=invitation.origin)
            for deployment in deployments:
                allow_deployment(platform, deployment)
            return platform
    except IntegrityError:
        raise GraderError("That issuer and client ID are already registered.") from None


def allow_deployment(platform: Platform, deployment: str) -> None:
    platform.registration.deployments.update_or_create(deployment_id=deployment, defaults={"is_active": True})
