"""The postgres agent against Debian's PostgreSQL."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

PROGRAMS = Path("/usr/lib/postgresql/15/bin")
PASSWORD = "s3cr'et p@ss\\"
SCHEMA = """
CREATE SCHEMA "Mart";
CREATE TABLE orders (id bigint PRIMARY KEY, gone int, amount numeric(10, 2));
ALTER TABLE orders DROP COLUMN gone;
COMMENT ON TABLE orders IS 'Bestellungen, größte zuerst';
COMMENT ON COLUMN orders.amount IS 'gross';
INSERT INTO orders SELECT n, n FROM generate_series(1, 1000) n;
CREATE TABLE old_orders (id bigint);
CREATE TABLE events (day date, kind text) PARTITION BY RANGE (day);
CREATE TABLE events_25 PARTITION OF events FOR VALUES FROM ('2025-01-01') TO ('2026-01-01');
CREATE TABLE events_26 PARTITION OF events FOR VALUES FROM ('2026-01-01') TO ('2027-01-01') PARTITION BY LIST (kind);
CREATE TABLE events_26_rest PARTITION OF events_26 DEFAULT;
INSERT INTO events VALUES ('2025-05-01', 'a'), ('2026-05-01', 'b');
CREATE VIEW "Mart"."Big orders" AS SELECT id, amount * 2 AS twice, 'public.orders' AS origin FROM orders WHERE id > 9;
CREATE MATERIALIZED VIEW totals AS SELECT sum(twice) AS total FROM "Mart"."Big orders", events;
CREATE VIEW order_ids AS SELECT id FROM orders;
ANALYZE;
"""


class Postgres:
    def __init__(self, process, folder):
        self.process = process
        self.folder = folder
        self.url = f"postgres://watcher@127.0.0.1:{process.port}"

    def psql(self, database):
        place = ["-h", self.folder, "-p", str(self.process.port), "-U", "admin", "-d", database]
        return [PROGRAMS / "psql", "-XqAt", "-v", "ON_ERROR_STOP=1", *place]

    def sql(self, text, database="shop"):
        text += "; SELECT pg_stat_force_next_flush(); SELECT 1"
        subprocess.run(self.psql(database), input=text, text=True, check=True, stdout=subprocess.DEVNULL)

    def await_ready(self):
        command = [PROGRAMS / "pg_isready", "-q", "-h", self.folder, "-p", str(self.process.port)]
        while subprocess.run(command, check=False).returncode != 0:
            assert self.process.process.poll() is None
            time.sleep(0.1)

    def restart(self, how):
        self.process.stop(how)
        self.process.start()
        self.await_ready()


@pytest.fixture(scope="module")
def server(start_server):
    as_owner = {"user": "postgres", "cwd": "/"} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        if as_owner:
            shutil.chown(folder, "postgres")
        settings = ["-E", "UTF8", "--no-sync", "--auth-local=trust", "--auth-host=scram-sha-256"]
        subprocess.run([PROGRAMS / "initdb", "-D", f"{folder}/data", "-U", "admin", *settings], check=True, **as_owner)
        command = [PROGRAMS / "postgres", "-D", f"{folder}/data", "-k", folder, "-h", "127.0.0.1", "--autovacuum=off"]
        postgres = Postgres(start_server(lambda port: [*command, "-p", port], **as_owner), folder)
        postgres.await_ready()
        postgres.sql(f"CREATE ROLE watcher LOGIN PASSWORD $${PASSWORD}$$", "postgres")
        yield postgres
        postgres.process.stop(signal.SIGINT)


@pytest.fixture
def scan(server, steward, monkeypatch):
    monkeypatch.setenv("WATCHER_PASSWORD", PASSWORD)
    server.sql("DROP DATABASE IF EXISTS shop WITH (FORCE); CREATE DATABASE shop", "postgres")
    server.sql(SCHEMA)

    def run(*options, path="/shop", status=0):
        secret = ("--password", "env:WATCHER_PASSWORD")
        return steward.json("scan", "postgres", server.url + path, *secret, *options, status=status)

    return run


def test_a_user_without_privileges_learns_the_schema(server, scan, seen, steward):
    scan("--service", "checkout", "--maintainer", "trade")
    tables = seen.tables()
    names = {f"shop.public.{name}" for name in ("orders", "old_orders", "events", "totals", "order_ids")}
    assert set(tables) == names | {"shop.Mart.Big orders"}
    assert seen.namespaces() == {f"postgres://127.0.0.1:{server.process.port}"}
    orders = tables["shop.public.orders"]
    assert (orders["description"], orders["owner"], orders["rows"]) == ("Bestellungen, größte zuerst", "admin", 1000)
    assert orders["bytes"] > 40_000
    assert orders["columns"] == [
        {"name": "id", "type": "bigint"},
        {"name": "amount", "type": "numeric(10,2)", "description": "gross"},
    ]
    events = tables["shop.public.events"]
    assert (events["partition_keys"], events["rows"]) == (["day"], 2)
    assert [each["name"] for each in events["partitions"]] == ["public.events_25", "public.events_26_rest"]
    source = seen.tables("source")["shop"]
    assert (source["service"], source["maintainer"]) == ("checkout", "trade")
    walk = steward.json("lineage", "shop", "--type", "source", "--downstream", "--depth", "1")
    assert {each["name"] for each in walk["nodes"]} == {"shop", *tables}
    assert scan("--service", "checkout", "--maintainer", "trade")["changed"] == 0


def test_views_have_table_and_column_lineage(scan, seen, steward):
    scan()
    assert seen.upstream("shop.public.totals") == {"shop.Mart.Big orders", "shop.public.events"}
    assert "'public.orders'" in seen.tables()["shop.Mart.Big orders"]["sql"]
    assert not [name for name, attrs in seen.tables().items() if "sql_errors" in attrs]
    assert "amount" in steward.run("lineage", "shop.public.totals.total", "--upstream").stdout


def test_reads_are_what_the_counters_gained(server, scan, seen):
    scan()
    assert seen.watched_until("shop.public.orders") is None
    scan()
    assert seen.reads() == {}
    server.sql("SELECT * FROM orders WHERE id = 7;" * 30 + "SELECT * FROM events_25; INSERT INTO old_orders VALUES (1)")
    scan()
    assert seen.reads() == {"shop.public.orders": 30, "shop.public.events": 1}
    assert len(seen.commands("access")) == 6
    assert all(seen.watched_until(f"shop.public.{name}") for name in ("orders", "old_orders", "events", "totals"))
    assert not any(map(seen.watched_until, ["shop.public.order_ids", "shop.Mart.Big orders", "shop.public.events_25"]))


@pytest.mark.parametrize("loss", ["reset", "crash"])
def test_lost_counts_are_no_watch_and_later_reads_count(server, scan, seen, loss):
    server.sql("SELECT * FROM old_orders")
    scan()
    server.sql("SELECT pg_stat_reset()") if loss == "reset" else server.restart(signal.SIGQUIT)
    server.sql("SELECT * FROM old_orders")
    assert "started afresh" in scan()["warnings"][0]
    assert seen.reads() == {"shop.public.old_orders": 1}
    assert seen.watched_until("shop.public.orders") is None
    assert "shop.public.orders" in seen.assumed_read()
    scan()
    assert seen.watched_until("shop.public.orders")


def test_a_clean_restart_loses_nothing(server, scan, seen):
    scan()
    server.sql("SELECT * FROM old_orders")
    server.restart(signal.SIGINT)
    assert scan()["warnings"] == []
    assert seen.reads() == {"shop.public.old_orders": 1}


def test_a_rebuilt_table_alone_is_unwatched(server, scan, seen):
    scan()
    server.sql("SELECT * FROM old_orders; DROP TABLE old_orders; CREATE TABLE old_orders (id bigint)")
    scan()
    assert seen.watched_until("shop.public.orders")
    assert seen.watched_until("shop.public.old_orders") is None
    assert seen.assumed_read() == {"shop.public.old_orders"}


def test_no_watch_where_a_role_is_not_counted(server, scan, seen):
    server.sql("ALTER ROLE admin IN DATABASE shop SET track_counts = off")
    scan()
    assert "track_counts" in scan()["warnings"][0]
    assert seen.watched_until("shop.public.orders") is None


def test_no_watch_beside_a_replica_unless_the_user_vouches(server, scan, seen, tmp_path, wait_until):
    place = ["-h", server.folder, "-p", str(server.process.port), "-U", "admin"]
    with subprocess.Popen([PROGRAMS / "pg_receivewal", "-D", tmp_path, *place]) as replica:
        try:
            wait_until(lambda: list(tmp_path.glob("*.partial")))
            scan()
            assert "replicated" in scan()["warnings"][0]
            assert seen.watched_until("shop.public.orders") is None
            scan("--reads", "only-here")
            scan("--reads", "only-here")
            assert seen.watched_until("shop.public.orders")
        finally:
            replica.terminate()


def test_drops_delete_but_a_lost_privilege_does_not(server, scan, seen):
    scan(path="")
    server.sql("DROP TABLE old_orders")
    assert scan(path="")["deleted"] == 1
    before = set(seen.tables())
    assert "shop.public.old_orders" not in before
    server.sql("REVOKE CONNECT ON DATABASE shop FROM PUBLIC")
    assert "may not connect" in " ".join(scan(path="")["warnings"])
    assert set(seen.tables()) == before
    server.sql("DROP DATABASE shop WITH (FORCE)", "postgres")
    scan(path="")
    assert seen.tables() == {}


def test_a_locked_table_does_not_hold_up_the_pass(server, scan, seen):
    with subprocess.Popen(server.psql("shop"), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as holder:
        print("BEGIN; LOCK old_orders; SELECT 'held';", file=holder.stdin, flush=True)
        assert holder.stdout.readline() == "held\n"
        scan("--timeout", "5s")
    assert "shop.public.old_orders" in seen.tables()


def test_a_wrong_password_is_named_but_not_shown(server, steward):
    result = steward.run(
        "scan", "postgres", server.url.replace("watcher", "watcher:wr%6Fng-one") + "/postgres", status=1
    )
    assert "password authentication failed" in result.stderr
    assert "ng-one" not in result.stdout + result.stderr + steward.export()
    assert "trying again" not in result.stderr


def test_a_socket_and_a_namespace_keep_the_openlineage_name(server, scan, seen, steward):
    scan("--namespace", "prod", path=f"/shop?socket={server.folder}")
    table = {"namespace": f"postgres://127.0.0.1:{server.process.port}", "name": "shop.public.old_orders"}
    steward.ingest({"op": "UPSERT", "type": "task", "name": "sync", "time": "2026-01-01T00:00:00Z", "inputs": [table]})
    assert seen.namespaces() == {"prod"}
    assert seen.upstream("sync") == {"shop.public.old_orders"}
