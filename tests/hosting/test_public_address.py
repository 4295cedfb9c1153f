"""A room, and a reverse proxy."""

import io
import re
import shutil
import socket
import ssl
import subprocess
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, HTTPSHandler, ProxyHandler, Request, build_opener

import pytest
import segno

from tests.programs import free_port, listens, until
from tests.support import ROOT, example, serving, unavailable
from webapp.cli import main

CARDS = {"lo": "127.0.0.1", "docker0": "192.0.2.1", "eth0": "192.0.2.9", "wlan0": "192.0.2.7"}
NGINX = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
  client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path f; uwsgi_temp_path u; scgi_temp_path s;
  access_log off;
  server {{ listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem; {location} }}
}}"""


@pytest.fixture
def networks(monkeypatch):
    """Only the list of them is made up. Nothing is sent there."""
    cards = {name: [SimpleNamespace(family=socket.AF_INET, address=at)] for name, at in CARDS.items()}
    monkeypatch.setattr("psutil.net_if_addrs", lambda: cards)
    monkeypatch.setattr(
        "psutil.net_if_stats", lambda: {name: SimpleNamespace(isup=name != "eth0") for name in CARDS}
    )


def test_the_room_option_prints_the_address_and_its_code(networks, monkeypatch, capsys, tmp_path):

    def listen(_app, host, **_):
        assert host == "0.0.0.0"
        return SimpleNamespace(run=lambda: until(lambda: opened))

    opened = []
    monkeypatch.setattr("webapp.web.server.create_server", listen)
    for name in ("webapp.web.server.warm", "signal.signal", "logging.basicConfig"):
        monkeypatch.setattr(name, lambda *_, **__: None)
    monkeypatch.setattr("webbrowser.open", opened.append)
    monkeypatch.setattr("sys.argv", ["gaintree", "--room", "--home", str(tmp_path)])
    main()
    segno.make_qr("http://192.0.2.7:8000/").terminal(code := io.StringIO(), compact=True)
    assert f"Students open http://192.0.2.7:8000/\n{code.getvalue()}" in capsys.readouterr().err
    assert opened == ["http://127.0.0.1:8000/"]


def test_the_teacher_at_localhost_gets_links_that_students_can_reach(networks, start):
    client = start(host="0.0.0.0")
    _, tree = client.grow(example("fish"))
    for asked, shared in (("localhost:8000", "192.0.2.7:8000"), ("lab.example:8000", "lab.example:8000")):
        page = client.get(f"/t/{tree}/share", base_url=f"http://{asked}").text
        assert (f"http://{shared}/t/{tree}" in page, "this computer only" in page) == (True, False)


def test_behind_a_proxy_no_header_changes_the_links(start):
    client = start(public_url="https://school.example/trees/")
    _, tree = client.grow(example("fish"))
    for path in (f"/api/trees/{tree}", f"/trees/api/trees/{tree}"):
        reply = client.get(path, headers={"X-Forwarded-Host": "other.example"})
        assert reply.json["url"] == f"https://school.example/trees/t/{tree}"
    assert client.get("/", headers={"Host": "other.example"}).status_code == 400


@pytest.fixture
def proxied(tmp_path):
    """The manual's own lines of nginx, under HTTPS. Gives the public address, and a browser's `open`."""
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if not (nginx and shutil.which("openssl")):
        unavailable("nginx or openssl is not installed.")
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=gaintree"
    words = [*certify.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(words, cwd=tmp_path, check=True, capture_output=True)
    public = f"https://127.0.0.1:{(port := free_port())}/trees"
    location = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text("utf-8"), re.S)[1]
    with serving(tmp_path / "home", GAINTREE_PUBLIC_URL=public) as (_, address):
        location = location.replace("http://127.0.0.1:8000", address)
        (tmp_path / "nginx.conf").write_text(NGINX.format(port=port, location=location))
        with subprocess.Popen([nginx, "-p", tmp_path, "-e", "stderr", "-c", "nginx.conf"]) as process:
            try:
                until(lambda: listens(port), 20)
                trust = ssl.create_default_context(cafile=tmp_path / "cert.pem")
                yield (
                    public,
                    build_opener(ProxyHandler({}), HTTPSHandler(context=trust), HTTPCookieProcessor()).open,
                )
            finally:
                process.terminate()


def test_the_lab_works_through_nginx_under_a_prefix_and_https(proxied):
    public, open_url = proxied

    def visit(url, **form):
        with open_url(Request(url, urlencode(form).encode() or None, {"Referer": f"{public}/"})) as reply:
            return reply.url, reply.read().decode(errors="replace"), reply.headers

    _, front, headers = visit(f"{public}/")
    assert ("Secure" in headers["Set-Cookie"], "Path=/trees" in headers["Set-Cookie"]) == (True, True)
    token = re.search(r'name="csrf_token" value="([^"]+)"', front)[1]
    table, _, _ = visit(f"{public}/", csrf_token=token, text=example("tennis").decode())
    tree, _, _ = visit(table, csrf_token=token, target="5", use1="on", use2="on")
    assert tree.startswith(f"{public}/t/")
    assert f'"{tree}"' in visit(f"{tree}/share")[1]
    assert visit(f"{tree}?language=en")[0] == tree
    links = set()
    for page in (
        f"{public}/",
        table,
        tree,
        *(f"{tree}/{part}" for part in ("share", "evaluation", "steps/1")),
    ):
        links |= {
            urljoin(page, link) for link in re.findall(r'(?:href|src|action)="(/[^"#]*)', visit(page)[1])
        }
    assert [link for link in links if not link.startswith(f"{public}/")] == []
    assert {bool(visit(link)[1]) for link in links if "/static/" in link} == {True}
    with pytest.raises(HTTPError, match="404") as missing:
        visit(f"{public}/t/{'0' * 32}")
    missing.value.close()
