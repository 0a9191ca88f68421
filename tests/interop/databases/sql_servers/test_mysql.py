"""The mysql agent against Debian's MariaDB and conda-forge's MySQL."""

import getpass
import shutil
import subprocess

import pytest

MYSQL_VERSION = "9.6.0"
PASSWORD = "s3cr'et p@ss"
SCHEMA = """
DROP DATABASE IF EXISTS shop; DROP DATABASE IF EXISTS `o'dd`; DROP USER IF EXISTS watcher;
CREATE USER watcher IDENTIFIED BY "s3cr'et p@ss";
CREATE DATABASE shop CHARACTER SET utf8mb4; CREATE DATABASE `o'dd`; USE shop;
GRANT SELECT, SHOW VIEW ON shop.* TO watcher; GRANT SELECT ON `o'dd`.* TO watcher;
GRANT SELECT ON performance_schema.* TO watcher;
CREATE TABLE orders (id bigint PRIMARY KEY, amount decimal(10, 2) COMMENT 'gross') COMMENT 'größte zuerst';
INSERT INTO orders VALUES (1, 5), (2, 7);
CREATE TABLE notes (line text) ENGINE MyISAM;
CREATE TABLE events (day date, kind text) PARTITION BY RANGE (year(day))
  (PARTITION y25 VALUES LESS THAN (2026), PARTITION y26 VALUES LESS THAN (2027));
CREATE TABLE `o'dd`.`a``b` (id bigint);
CREATE VIEW big AS SELECT o.id, amount * 2 AS twice FROM orders o JOIN events ON kind = 'a' WHERE amount > 6;
"""


def mysql_home(cache):
    home = cache / f"mysql-{MYSQL_VERSION}"
    if not (home / "bin/mysqld").exists():
        if not shutil.which("micromamba"):
            pytest.skip("MySQL is installed with micromamba, which is absent")
        package = f"mysql-server={MYSQL_VERSION}"
        subprocess.run(["micromamba", "create", "-qy", "-p", home, "-c", "conda-forge", package], check=True)
    return home


class Mysql:
    def __init__(self, process, socket):
        self.process = process
        self.socket = socket
        self.url = f"mysql://watcher@localhost:{process.port}"

    def sql(self, text):
        command = ["mariadb", "--no-defaults", "--default-character-set=utf8mb4", "-S", self.socket, "-uroot"]
        subprocess.run(command, input=text, text=True, check=True, stdout=subprocess.DEVNULL)


@pytest.fixture(scope="module", params=["mariadb", "mysql"])
def server(request, start_server, tmp_path_factory, cache):
    folder = tmp_path_factory.mktemp(request.param)
    common = ["--no-defaults", f"--datadir={folder}/data", f"--user={getpass.getuser()}"]
    if request.param == "mariadb":
        setup = ["mariadb-install-db", *common, "--skip-test-db", "--auth-root-authentication-method=normal"]
        command = ["/usr/sbin/mariadbd", *common, "--performance-schema=ON"]
    else:
        program = mysql_home(cache) / "bin/mysqld"
        setup = [program, *common, "--initialize-insecure"]
        command = [program, *common, "--mysqlx=OFF"]
    subprocess.run(setup, check=True, capture_output=True)
    command += [f"--socket={folder}/socket", "--bind-address=127.0.0.1"]
    return Mysql(start_server(lambda port: [*command, f"--port={port}"]), folder / "socket")


@pytest.fixture
def scan(server, steward, monkeypatch):
    monkeypatch.setenv("WATCHER_PASSWORD", PASSWORD)
    server.sql(SCHEMA)

    def run(*options, path="", status=0):
        secret = ("--password", "env:WATCHER_PASSWORD")
        return steward.json("scan", "mysql", server.url + path, *secret, *options, status=status)

    return run


def test_schemas_partitions_and_views(server, scan, seen, steward):
    scan()
    tables = seen.tables()
    assert set(tables) == {"shop.orders", "shop.notes", "shop.events", "shop.big", "o'dd.a`b"}
    assert seen.namespaces() == {f"mysql://localhost:{server.process.port}"}
    orders = tables["shop.orders"]
    assert (orders["description"], orders["engine"], orders["bytes"]) == ("größte zuerst", "InnoDB", 16384)
    assert orders["columns"][1] == {"name": "amount", "type": "decimal(10,2)", "description": "gross"}
    assert tables["shop.events"]["partition_keys"] == ["day"]
    assert [(each["name"], each["bounds"]) for each in tables["shop.events"]["partitions"]] == [
        ("y25", "2026"),
        ("y26", "2027"),
    ]
    assert seen.upstream("shop.big") == {"shop.orders", "shop.events"}
    assert "sql_errors" not in tables["shop.big"]
    assert "amount" in steward.run("lineage", "shop.big.twice", "--upstream").stdout
    assert set(seen.tables("source")) == {"shop", "o'dd"}
    assert scan()["changed"] == 0


def test_each_reading_statement_counts_and_the_agent_does_not(server, scan, seen):
    for _ in range(3):
        assert scan()["warnings"] == []
    assert seen.reads() == {}
    server.sql("USE shop; SELECT count(*) FROM notes;" + "SELECT * FROM orders;" * 9 + "DELETE FROM events")
    scan()
    assert seen.reads() == {"shop.orders": 9, "shop.notes": 1}
    assert seen.watched_until("shop.events")
    assert seen.watched_until("shop.big") is None


def test_a_restart_is_no_watch_and_later_reads_count(server, scan, seen):
    server.sql("SELECT * FROM shop.notes")
    scan()
    server.process.stop()
    server.process.start()
    server.sql("SELECT * FROM shop.notes")
    assert "started afresh" in scan()["warnings"][0]
    assert seen.reads() == {"shop.notes": 1}
    assert seen.watched_until("shop.orders") is None
    assert "shop.orders" in seen.assumed_read()


def test_emptied_counters_are_noticed_though_none_is_lower(server, scan, seen):
    empty = "TRUNCATE performance_schema.table_lock_waits_summary_by_table"
    server.sql(empty)
    scan()
    server.sql(f"SELECT * FROM shop.notes; DO SLEEP(1.1); {empty}")
    assert "started afresh" in scan()["warnings"][0]
    assert "shop.notes" in seen.assumed_read()


def test_no_watch_without_counters(server, scan, seen):
    switch = "UPDATE performance_schema.setup_instruments SET enabled = '{}' WHERE name LIKE 'wait/lock/table/%'"
    server.sql(switch.format("NO"))
    try:
        scan()
        assert "is off" in scan()["warnings"][0]
    finally:
        server.sql(switch.format("YES"))
    server.sql("REVOKE SELECT ON performance_schema.* FROM watcher")
    assert "may not read performance_schema" in scan()["warnings"][0]
    assert seen.watched_until("shop.orders") is None


def test_drops_delete_but_lost_privileges_do_not(server, scan, seen):
    scan()
    server.sql("DROP TABLE shop.notes; DROP DATABASE `o'dd`")
    assert scan()["deleted"] == 3
    before = seen.tables()
    assert set(before) == {"shop.orders", "shop.events", "shop.big"}
    for change in (
        "REVOKE SHOW VIEW ON shop.* FROM watcher",
        "REVOKE SELECT ON shop.* FROM watcher; GRANT SELECT ON shop.orders TO watcher",
        "REVOKE SELECT ON shop.orders FROM watcher",
    ):
        server.sql(change)
        assert "may no longer see" in " ".join(scan()["warnings"])
        assert scan("--full")["deleted"] == 0
        assert seen.tables() == before
        assert set(seen.tables("source")) == {"shop"}


def test_one_database_over_a_socket(server, scan, seen):
    scan(path=f"/o%27dd?socket={server.socket}")
    assert set(seen.tables()) == {"o'dd.a`b"}
    assert "no database 'shpo'" in scan(path="/shpo", status=1)["problems"][0]


def test_a_wrong_password_is_named_but_not_shown(server, steward):
    result = steward.run("scan", "mysql", server.url.replace("watcher", "watcher:wrong-one"), status=1)
    assert "Access denied" in result.stderr
    assert "wrong-one" not in result.stdout + result.stderr + steward.export()


def test_a_server_that_the_authority_did_not_sign_is_refused(scan, seen, tmp_path):
    subject = ["-subj", "/CN=other", "-keyout", tmp_path / "key", "-out", tmp_path / "ca.pem"]
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", *subject], check=True)
    assert "TLS" in scan(path=f"?ssl-ca={tmp_path}/ca.pem", status=1)["problems"][0]
    assert seen.tables() == {}
