import gzip
import re
import time
from contextlib import closing

import pytest

from mapcheck import InputError
from mapcheck.app import create_app
from mapcheck.app.runtime import Runtime
from mapcheck.app.server.access import FRAMED, Access


@pytest.fixture
def client(tmp_path):
    with closing(Runtime(tmp_path)) as runtime:
        yield lambda **given: create_app(runtime, access=Access.of(**given)).server.test_client()


@pytest.mark.parametrize("secret", ["", "word"])
def test_only_listed_names_are_served(client, monkeypatch, secret):
    monkeypatch.setenv("MAPCHECK_SECRET", secret)
    monkeypatch.setenv("MAPCHECK_ALLOWED_HOSTS", "Maps.Example, https://team.example:8443/")
    served = ["localhost", "127.0.0.1:8050", "[::1]:8050", "maps.example:81", "TEAM.example"]
    hosts, asking = [*served, "other.example", "localhost.other.example"], client()
    answers = [asking.get("/", headers={"Host": host}, auth=("", secret)) for host in hosts]
    assert [answer.status_code for answer in answers] == [200] * len(served) + [403] * 2


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://localhost"}, 200),
        ({"Origin": "https://maps.example"}, 200),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://localhost:9000"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_another_site_may_link_but_not_write(client, headers, status):
    asking = client(allowed_hosts="maps.example")
    assert asking.put("/_upload", headers=headers).status_code == status
    assert asking.get("/", headers=headers).status_code == 200


@pytest.mark.parametrize("by", ["secret", "proxy"])
def test_sign_in_covers_every_route_but_health_and_its_own(client, monkeypatch, by):
    monkeypatch.setenv("MAPCHECK_SECRET", "sésame" * (by == "secret"))
    asking = (
        client(user_header="X-User", trusted_proxy="10.1.0.0/24") if by == "proxy" else client()
    )
    claimed = {"headers": {"X-User": "ada", "X-Forwarded-For": "10.1.0.5"}, "auth": ("me", "wrong")}
    open_to_all = {
        rule.rule
        for rule in asking.application.url_map.iter_rules()
        for method in rule.methods
        if asking.open(re.sub("<.*?>", "x", rule.rule), method=method, **claimed).status_code != 401
    }
    assert open_to_all == {"/healthz", "/readyz", *["/sign-in", "/sign-out"] * (by == "secret")}
    proxy = {"environ_base": {"REMOTE_ADDR": "10.1.0.5"}}
    assert asking.get("/", **proxy).status_code == 401
    signed = asking.get("/", headers={"X-User": "ada"}, auth=("me", "sésame"), **proxy)
    assert signed.status_code == 200


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"user_header": "X-User"}, "go together"),
        ({"user_header": "X-User", "trusted_proxy": "0.0.0.0/0"}, "anyone"),
        ({"user_header": "X-User", "trusted_proxy": "the proxy"}, "should be an address"),
    ],
)
def test_a_proxy_must_be_named(settings, cause):
    with pytest.raises(InputError, match=cause):
        Access.of(**settings)


def test_answers_are_compressed_and_confined(client):
    answer = client().get("/_dash-layout", headers={"Accept-Encoding": "gzip"})
    assert b"mapcheck" in gzip.decompress(answer.data)
    assert answer.headers["Content-Security-Policy"].startswith("default-src 'self'")


@pytest.mark.parametrize(
    "prefix", ["/user/ada@example.org/proxy/80", "/user/ada%40example.org/proxy/80"]
)
def test_on_a_hub_only_the_users_own_proxy_brings_another_name(client, monkeypatch, prefix):
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/ada@example.org/")
    asking = client()

    def page(prefix):
        return asking.get("/", headers={"Host": "hub.example", "X-Forwarded-Prefix": prefix})

    assert set(re.findall(r'(?:src|href)="(/[^"]*?)/(?:assets|_dash)', page(prefix).text)) == {
        prefix
    }
    assert [page(other).status_code for other in ("", "/user/bo/proxy/80")] == [403, 403]


@pytest.mark.parametrize("prefix", ["//other.example", '/a"><b>', "/\\other.example"])
def test_a_prefix_stays_a_path_on_this_host(client, prefix):
    page = client().get("/", headers={"X-Forwarded-Prefix": prefix}).text
    assert "other.example" not in page
    assert "<b>" not in page


def test_no_page_may_frame_it_until_a_notebook_shows_it(client):
    asking = client()
    assert "frame-ancestors 'none'" in asking.get("/").headers["Content-Security-Policy"]
    asking.application.config[FRAMED] = True
    assert "frame-ancestors 'self' " in asking.get("/").headers["Content-Security-Policy"]


def test_a_session_is_signed_ends_at_sign_out_and_expires(client, monkeypatch):
    monkeypatch.setenv("MAPCHECK_SECRET", "sésame")
    browser, form = client(), {"name": "Ada", "password": "sésame"}
    sent_to = browser.get("/?data=wine&k=7", headers={"Accept": "text/html"}).location
    assert sent_to == "/sign-in?data=wine&k=7"
    assert browser.post(sent_to, data={**form, "password": "guess"}).status_code == 401
    assert browser.post(sent_to, data=form).location == "/?data=wine&k=7"
    cookie = browser.get_cookie("mapcheck-80")
    assert (cookie.http_only, cookie.same_site) == (True, "Lax")

    def status_with(value, asking):
        asking.set_cookie("mapcheck-80", value)
        return asking.get("/_dash-layout").status_code

    restarted, now = client(), time.time()
    assert [status_with(one, restarted) for one in (cookie.value, f"x{cookie.value}")] == [200, 401]
    browser.post("/sign-out")
    assert (browser.get_cookie("mapcheck-80"), status_with(cookie.value, browser)) == (None, 401)
    with monkeypatch.context() as later:
        later.setattr(time, "time", lambda: now + 13 * 3600)
        assert status_with(cookie.value, restarted) == 401
    monkeypatch.setenv("MAPCHECK_SECRET", "another")
    assert status_with(cookie.value, client()) == 401


def test_a_script_is_still_asked_for_basic(client, monkeypatch):
    monkeypatch.setenv("MAPCHECK_SECRET", "word")
    assert client().get("/").headers["WWW-Authenticate"].startswith("Basic ")
