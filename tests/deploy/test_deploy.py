"""Each file in deploy/, run or validated by the program that it is for."""

import asyncio
import contextlib
import json
import os
import re
import shutil
import socket
import ssl
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest

from shopmem.doctor.reach import public_url
from tests.support import need
from tests.support.model import Say
from tests.support.owner import BEARER, TOKEN
from tests.support.served import free_port, wait_for
from tests.support.shop import make_config

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"


def run(program, *words, **options):
    done = subprocess.run([need(program), *map(str, words)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def edited(name, changes):
    text = (DEPLOY / name).read_text()
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    return text


@contextlib.contextmanager
def listening(port, folder, *command, **options):
    def accepts():
        assert process.poll() is None, (folder / "proxy.log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with (
        (folder / "proxy.log").open("w") as log,
        subprocess.Popen(command, stderr=log, **options) as process,
    ):
        try:
            wait_for(accepts)
            yield
        finally:
            process.terminate()


@contextlib.contextmanager
def nginx(folder, upstream, changes=None):
    port, key, certificate = free_port(), folder / "privkey.pem", folder / "fullchain.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext"
    run("openssl", *request.split(), "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate)
    here = {
        "127.0.0.1:8000": f"127.0.0.1:{upstream}",
        "listen [::]:443 ssl http2;": "",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/letsencrypt/live/chat.shop.example": str(folder),
        "/var/log/nginx/error.log": "stderr",
    }
    spill = "".join(f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    site = edited("nginx.conf", here | (changes or {}))
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {} "
        f"http {{ access_log proxy.log; {spill} {site} }}"
    )
    with listening(port, folder, need("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"):
        yield f"https://127.0.0.1:{port}", ssl.create_default_context(cafile=certificate)


@contextlib.contextmanager
def caddy(folder, upstream):
    port = free_port()
    (folder / "Caddyfile").write_text(edited("Caddyfile", {"admin off": "admin off\ndefault_bind 127.0.0.1"}))
    url = f"http://127.0.0.1:{port}"  # for a name, Caddy would ask the internet for a certificate
    env = {"HOME": str(folder), "SHOPMEM_DOMAIN": url, "SHOPMEM_UPSTREAMS": f"127.0.0.1:{upstream}"}
    with listening(port, folder, need("caddy"), "run", cwd=folder, env=env):
        yield url, False


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "proxy").mkdir()
    return tmp_path / "proxy"


@pytest.mark.parametrize("proxy", [nginx, caddy])
def test_a_proxy_streams_and_passes_on_the_true_address_and_logs_no_words(proxy, serve, model, folder):
    server = serve(model=model, trusted_proxies=["127.0.0.1"], limits={"sessions_per_hour": 2})
    model.script.append(Say(["We have it. ", "Enjoy."], hold_after=6))
    with (
        proxy(folder, server.port) as (url, verify),
        httpx2.Client(base_url=f"{url}/v1/stores/manga", verify=verify, trust_env=False) as http,
    ):
        opened = [http.post("/sessions", headers={"X-Forwarded-For": f"192.0.2.{n}"}) for n in range(5)]
        assert 429 in [each.status_code for each in opened]  # an address that a client claims is not believed
        headers = {"Authorization": f"Bearer {opened[0].json()['token']}", "Accept": "text/event-stream"}
        with http.stream("POST", "/chat", json={"message": "Do you have Frieren?"}, headers=headers) as reply:
            lines = reply.iter_lines()
            assert any("We have it." in line for line in lines)  # while the model is still held
            model.release.set()
            assert any("We have it. Enjoy." in line for line in lines)
        http.get("/search?q=naruto").raise_for_status()
    assert "naruto" not in (folder / "proxy.log").read_text()


def test_signing_in_through_nginx_gives_a_secure_cookie(admin_token, serve, folder):
    with nginx(folder, serve(trusted_proxies=["127.0.0.1"]).port) as (url, verify):
        answer = httpx2.post(f"{url}/admin/sign-in", data={"token": TOKEN}, verify=verify, trust_env=False)
    assert "; Secure" in answer.headers["set-cookie"]


def test_doctor_tells_our_nginx_from_one_that_buffers(server, folder, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(folder / "fullchain.pem"))
    monkeypatch.setattr("shopmem.web.probe.PAUSE", 0.3)
    buffering = {
        "proxy_buffering off;": "proxy_ignore_headers X-Accel-Buffering;",
    }
    findings = []
    for changes in ({}, buffering):
        with nginx(folder, server.port, changes) as (url, _):
            config = make_config(folder, public_url=url, trusted_proxies=["127.0.0.1"])
            findings.append(asyncio.run(public_url(config)))
    assert [finding.verdict for finding in findings] == ["ok", "fail"], findings
    assert "holds replies back" in findings[1].detail


def test_doctor_blames_the_certificate_when_it_is_not_trusted(folder):
    with nginx(folder, free_port()) as (url, _):
        finding = asyncio.run(public_url(make_config(folder, public_url=url)))
    assert (finding.verdict, "certificate that is not trusted" in finding.detail) == ("fail", True)


def test_the_unit_is_valid_and_confined(tmp_path):
    unit = tmp_path / "shopmem.service"
    unit.write_text(edited(unit.name, {"/opt/shopmem/bin/shopmem": sys.executable}))
    assert unit.name not in run("systemd-analyze", "verify", unit)
    run("systemd-analyze", "security", "--offline=true", "--threshold=20", unit)


def test_compose_accepts_the_file_and_publishes_only_caddy(tmp_path):
    shutil.copytree(DEPLOY, tmp_path / "deploy", ignore=shutil.ignore_patterns("shop", ".env"))
    (tmp_path / "deploy/.env").write_text("SHOPMEM_DOMAIN=chat.shop.example\n")
    resolved = run("docker-compose", "config", cwd=tmp_path / "deploy", env={"PATH": os.environ["PATH"]})
    proxy, app = resolved.split("\n  shopmem:\n")
    assert "published: 443" in proxy
    assert "published" not in app


def test_the_image_copies_what_exists_and_its_health_check_works(server):
    """As far as it can be tried without Docker."""
    text = edited("Dockerfile", {"127.0.0.1:8000": f"127.0.0.1:{server.port}"})
    copied = {name for line in re.findall(r"^COPY ([^-].*) \S+$", text, re.M) for name in line.split()}
    assert copied == set(re.findall(r"^!(.*)", (DEPLOY / "Dockerfile.dockerignore").read_text(), re.M))
    assert all((ROOT / name).exists() for name in copied)
    run(sys.executable, *json.loads(re.search(r"HEALTHCHECK.*\n *CMD (.*)", text)[1])[1:])


def test_prometheus_accepts_the_config_and_each_alert_fires_when_it_should(tmp_path):
    for name in ("prometheus.yml", "alerts.yml"):
        shutil.copy(DEPLOY / name, tmp_path)
    (tmp_path / "shopmem-admin-token").write_text(TOKEN)
    run("promtool", "check", "config", tmp_path / "prometheus.yml")
    cases = Path(__file__).with_name("alert_cases.yml")
    run("promtool", "test", "rules", cases)
    for alert in re.findall(r"alert: (\w+)", (DEPLOY / "alerts.yml").read_text()):
        assert alert in cases.read_text()


def test_metrics_are_well_formed_and_include_all_that_the_alerts_read(admin_token, serve, model):
    text = serve(model=model).http.get("/metrics", headers=BEARER).text
    run("promtool", "check", "metrics", input=text)
    wanted = set(re.findall(r"shopmem_\w+", (DEPLOY / "alerts.yml").read_text()))
    assert wanted <= set(re.findall(r"^\w+", text, re.M))
