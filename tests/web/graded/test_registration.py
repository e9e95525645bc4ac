"""Every address here is a mock that the test starts."""

import pytest
from mock_lms import MockLms

from grader.errors import GraderError


@pytest.fixture
def mocks(models):
    with MockLms() as invited, MockLms() as bystander:
        yield invited, bystander


def test_an_invitation_registers_one_lms_once(client, admin, mocks):
    lms, _ = mocks
    invitation = admin.invite(lms.url)
    assert "The tool is registered" in lms.register(client, invitation).text
    assert lms.registration["redirect_uris"] == ["http://localhost/lti/launch/"]
    assert lms.register(client, invitation).status_code == 403
    (key,) = client.get("/.well-known/jwks.json").json()["keys"]
    assert key["kty"] == "RSA" and "d" not in key


def test_nothing_is_fetched_without_an_invitation_to_that_address(client, admin, mocks, models, days):
    lms, bystander = mocks
    assert lms.register(client, "/lti/register/?key=guess").status_code == 403
    invitation = admin.invite(lms.url)
    assert "This invitation is for" in bystander.register(client, invitation).text
    models.Invitation.objects.update(expires=days(-1))
    assert lms.register(client, invitation).status_code == 403
    assert lms.paths == bystander.paths == admin.platforms() == []


@pytest.mark.parametrize("name", ["registration_endpoint", "token_endpoint", "jwks_uri"])
@pytest.mark.parametrize("scheme", ["http", "https"])
def test_an_lms_cannot_point_at_another_private_address(client, admin, mocks, name, scheme):
    lms, bystander = mocks
    lms.configuration[name] = bystander.url.replace("http", scheme) + "/register"
    assert "neither the invited LMS" in lms.register(client, admin.invite(lms.url)).text
    assert bystander.paths == admin.platforms() == []


def test_a_redirect_is_not_followed(client, admin, mocks):
    lms, _ = mocks
    reply = client.post(admin.invite(lms.url), {"openid_configuration": f"{lms.url}/moved"})
    assert "redirect" in reply.text and lms.paths == ["/moved"]


def test_pasted_values_register_it_too(client, admin, mocks):
    lms, _ = mocks
    invitation, values = admin.invite(lms.url), lms.configuration | {"deployments": "7, 1"}
    assert "/lti/login/" in client.get(invitation).text
    assert "client_id" in client.post(invitation, values).text and not admin.platforms()
    assert client.post(invitation, values | {"client_id": " client "}).status_code == 200
    assert client.get(lms.launch(client, "4", claims=lms.add_link(client, "birth-weight"))).status_code == 200
    assert "already registered" in client.post(admin.invite(lms.url), values | {"client_id": "client"}).text


@pytest.mark.parametrize(
    "address", ["lms.example.edu", "http://lms.example.edu", "https://me@lms.example.edu"]
)
def test_an_invitation_is_to_an_https_site(admin, address):
    with pytest.raises(GraderError, match=r"(?i)https"):
        admin.invite(address)
