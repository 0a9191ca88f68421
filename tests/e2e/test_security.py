import http.client
import json
import os
import signal
import sqlite3
import ssl
import subprocess
from datetime import UTC, datetime, timedelta

import pytest
from commands import PIPELINE, lines, upsert

COMMAND = lines(upsert("table", "t"))
CALLS = {
    "read": ("/api/v1/entities?type=table", None),
    "metrics": ("/metrics", None),
    "send": ("/api/v1/commands", COMMAND),
    "describe": ("/api/v1/describe?name=dwd.orders&text=x", ""),
    "act": ("/api/v1/apply", ""),
    "audit": ("/api/v1/audit", None),
    "query": ("/api/v1/query", "SELECT 1"),
    "issue": ("/api/v1/tokens/create?user=x&role=operator", ""),
    "health": ("/healthz", None),
}


def bearer(steward, role):
    return {"Authorization": "Bearer " + steward.json("tokens", "create", f"an-{role}", "--role", role)["token"]}


def allowed(daemon, headers):
    statuses = {name: daemon.request(path, body, headers)[0] for name, (path, body) in CALLS.items()}
    assert set(statuses.values()) <= {200, 401, 403}
    return {name for name, status in statuses.items() if status == 200}


@pytest.fixture
def locked(steward):
    steward.configure(require_tokens=True)
    steward.ingest(*PIPELINE)
    return steward.serve()


def test_each_role_has_its_rights_and_no_more(steward, locked):
    assert allowed(locked, {}) == allowed(locked, {"Authorization": "Bearer stw_00"}) == {"health"}
    assert allowed(locked, bearer(steward, "reader")) == {"health", "read", "metrics"}
    assert allowed(locked, bearer(steward, "agent")) == {"health", "send"}
    assert allowed(locked, bearer(steward, "operator")) == set(CALLS) - {"query", "issue"}


def test_a_token_is_kept_hashed_and_can_be_revoked(steward, locked):
    headers = bearer(steward, "reader")
    secret = headers["Authorization"].split("_")[1].encode()
    assert not any(secret in file.read_bytes() for file in steward.state.glob("*.db*"))
    assert steward.json("tokens") == [{"user": "an-reader", "role": "reader", "expires": None}]
    assert steward.json("tokens", "revoke", "an-reader")["revoked"] == 1
    assert locked.request("/metrics", None, headers)[0] == 401


def test_a_token_of_the_first_format_is_an_operators(steward):
    headers = bearer(steward, "reader")
    with sqlite3.connect(steward.state / "tokens.db") as database:
        database.executescript("ALTER TABLE token DROP COLUMN role; PRAGMA user_version = 1")
    database.close()
    assert steward.serve().request("/api/v1/apply", "", headers)[0] == 200


def test_an_agent_cannot_speak_for_a_person(steward, locked):
    plain = lines(upsert("table", "t", agent="user:ops", attrs={"legal_hold": None}))
    headers = bearer(steward, "agent")
    for body in (plain, plain.replace("user:", "\\u0075ser:")):
        status, reply = locked.request("/api/v1/commands", body, headers)
        assert (status, "may not speak for a person" in reply) == (400, True)
    steward.run("rejected", "replay", status=1)
    assert steward.json("list", "table", "--name", "t") == []


def test_an_agents_delete_lifts_no_hold(steward, locked):
    steward.run("hold", "place", "dwd.orders", "--reason", "court")
    now = datetime.now(UTC)
    delete = {"op": "DELETE", "type": "table", "name": "dwd.orders", "time": now.isoformat()}
    again = upsert("table", "dwd.orders", (now + timedelta(seconds=1)).isoformat())
    assert locked.request("/api/v1/commands", lines(delete, again), bearer(steward, "agent"))[0] == 200
    assert steward.json("show", "dwd.orders")["attrs"]["legal_hold"]


def test_it_does_not_listen_beyond_loopback_without_a_token(steward):
    assert "first make a token" in steward.run("serve", "--listen", "0.0.0.0:0", status=2).stderr


@pytest.mark.parametrize(
    "headers", [{"Host": "pages.example"}, {"Origin": "https://pages.example"}, {"Sec-Fetch-Site": "cross-site"}]
)
def test_other_sites_pages_can_neither_read_nor_write(steward, headers):
    steward.ingest(*PIPELINE)
    daemon = steward.serve()
    assert allowed(daemon, headers) == {"health"}
    assert allowed(daemon, {"Origin": daemon.url}) == {"health", "read", "metrics", "send", "describe"}


def test_the_audit_names_who_did_what(steward, locked, monkeypatch):
    agent, operator = bearer(steward, "agent"), bearer(steward, "operator")
    for _ in range(3):
        locked.request("/api/v1/commands", COMMAND, agent)
    locked.request("/api/v1/approve?id=1", "", agent)
    locked.request("/api/v1/hold?name=dwd.orders&reason=court&by=someone-else", "", operator)
    monkeypatch.setenv("SUDO_USER", "on-call")
    steward.run("halt")
    records = [(each["who"], each["proof"], each["operation"], each["status"]) for each in steward.json("audit")]
    assert records[:4] == [
        ("on-call", "socket", "halt", 200),
        ("an-operator", "operator", "hold", 200),
        ("an-agent", "agent", "approve", 403),
        ("an-agent", "agent", "commands", 200),
    ]
    assert records[4][2] == "tokens/create"


def test_the_audit_has_what_a_policy_did(steward, shop):
    steward.run("apply")
    assert ("merge", "policy", "compact") in [(e["who"], e["proof"], e["operation"]) for e in steward.json("audit")]


def certify(folder):
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", folder / "key.pem"]
    names = ["-subj", "/CN=steward", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(["openssl", "req", "-x509", *key, *names, "-out", folder / "chain.pem"], check=True)
    return ssl.create_default_context(cafile=folder / "chain.pem")


def test_tls_carries_large_bodies_and_takes_a_new_certificate(steward, locked, wait_until, tmp_path):
    headers = bearer(steward, "operator")
    steward.configure(require_tokens=True, tls={"certificate": "chain.pem", "key": "key.pem"})

    def connect(trust):
        connection = http.client.HTTPSConnection("127.0.0.1", locked.port, context=trust, timeout=60)
        try:
            connection.connect()
        except OSError:
            return None
        return connection

    for _ in range(2):
        trust = certify(steward.folder)
        locked.process.send_signal(signal.SIGHUP)
        connection = wait_until(lambda trust=trust: connect(trust))
        connection.request("POST", "/api/v1/commands", lines(*(upsert("pool", f"p{n}") for n in range(5000))), headers)
        assert json.load(connection.getresponse())["accepted"] == 5000
        connection.request("GET", "/api/v1/entities?type=pool", headers=headers)
        assert len(json.load(connection.getresponse())) == 5000
        connection.close()
    with pytest.raises(OSError):
        locked.request("/healthz")

    (tmp_path / "a.sql").write_text("INSERT INTO over_tls SELECT * FROM b")
    scan = steward.another().command("scan", "sql", tmp_path / "a.sql", "--to", f"https://127.0.0.1:{locked.port}")
    token = bearer(steward, "agent")["Authorization"].split()[1]
    environment = {**os.environ, "STEWARD_TOKEN": token, "SSL_CERT_FILE": str(steward.folder / "chain.pem")}
    subprocess.run(scan, env=environment, check=True)
    assert steward.json("show", "over_tls")["type"] == "table"
    assert locked.stop() == 0


def test_a_wrong_key_is_named(steward, tmp_path):
    certify(steward.folder)
    certify(tmp_path)
    steward.configure(tls={"certificate": "chain.pem", "key": tmp_path / "key.pem"})
    assert "key.pem is not the certificate's key" in steward.run("serve", "--listen", ":0", status=2).stderr


def test_signing_out_revokes_only_the_token_that_asks(steward, locked):
    reader, operator = (steward.json("tokens", "create", "ann", "--role", role) for role in ("reader", "operator"))
    assert locked.request("/api/v1/sign-out", "", {"Authorization": f"Bearer {reader['token']}"})[0] == 200
    assert [each["role"] for each in steward.json("tokens") if each["user"] == "ann"] == [operator["role"]]
