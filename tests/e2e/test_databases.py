"""The database agents against mocks, for what real servers do not do on request."""

import base64
import json
import socket
import socketserver
import struct
import subprocess
import threading
import urllib.parse
from http.server import BaseHTTPRequestHandler

import pytest

TEXT, STRUCT, MAP, LIST, I32 = 11, 12, 13, 15, 8


class Fields(dict):
    """A Thrift structure, by field number."""


def type_of(value):
    return {str: TEXT, Fields: STRUCT, dict: MAP, list: LIST, int: I32}[type(value)]


def encoded(value):
    if isinstance(value, str):
        return struct.pack(">i", len(value.encode())) + value.encode()
    if isinstance(value, Fields):
        return b"".join(struct.pack(">bh", type_of(v), k) + encoded(v) for k, v in value.items()) + b"\0"
    if isinstance(value, dict):
        return struct.pack(">bbi", TEXT, TEXT, len(value)) + b"".join(encoded(k) + encoded(v) for k, v in value.items())
    if isinstance(value, list):
        return struct.pack(">bi", type_of(value[0]) if value else TEXT, len(value)) + b"".join(map(encoded, value))
    return struct.pack(">i", value)


def decoded(stream, kind):
    if kind == TEXT:
        return stream.read(decoded(stream, I32)).decode()
    if kind == LIST:
        item, count = struct.unpack(">bi", stream.read(5))
        return [decoded(stream, item) for _ in range(count)]
    if kind == STRUCT:
        fields = []
        while item := stream.read(1)[0]:
            stream.read(2)
            fields.append(decoded(stream, item))
        return fields
    return int.from_bytes(stream.read(4 if kind == I32 else 2), "big", signed=True)


def hive_table(name, location=None, parameters=None, more=None):
    storage = Fields({1: [Fields({1: "id", 2: "bigint"})], 2: location or f"s3a://lake/dwd.db/{name}"})
    return Fields({1: name, 2: "dwd", 7: storage, 9: parameters or {}, 12: "MANAGED_TABLE", **(more or {})})


class Metastore(socketserver.StreamRequestHandler):
    def result(self, method, arguments):
        tables = self.server.tables
        if method == "get_table_objects_by_name_req":
            return Fields({1: [tables[name] for name in arguments[0][1] if tables[name]]})
        return {
            "get_all_databases": ["dwd"],
            "get_database": Fields({1: "dwd"}),
            "get_all_tables": list(tables),
            "get_partition_names": ["dt=1"],
            "get_partitions_by_names": [Fields({1: ["1"], 6: Fields({2: "s3://lake/dwd.db/b/dt=1"})})],
        }[method]

    def handle(self):
        while self.rfile.read(4):
            method = decoded(self.rfile, TEXT)
            head = b"\x80\x01\0\x02" + encoded(method) + self.rfile.read(4)
            reply = head + encoded(Fields({0: self.result(method, decoded(self.rfile, STRUCT))}))
            fault = self.server.faults.pop(method, None)
            self.wfile.write(fault(head, reply) if fault else reply)
            if fault:
                return


class ClickHouse(BaseHTTPRequestHandler):
    """One database, and a query log that gains `reads` of its first table for each pass."""

    def rows(self, query):
        state = self.server
        answers = {
            "DESCRIBE": [["tables"]],
            "system.databases": [["shop", ""]],
            "system.tables": [[name, engine, "", 1, "1", "", ""] for name, engine in state.tables.items()],
            "uptime()": [[1000, 2000, state.clock, 900, state.host]],
            "arrayJoin": [[f"shop.{name}", str(state.reads), 1_770_000_000] for name in list(state.tables)[:1]],
            "EXISTS TABLE": [[0]],
        }
        return next((rows for word, rows in answers.items() if word in query), [])

    def do_GET(self):
        query = urllib.parse.parse_qs(urllib.parse.urlsplit(self.path).query)["query"][0]
        rows = self.rows(query)
        whole = (200, json.dumps({"meta": rows[0] if rows else [], "data": rows}))
        status, body = next((reply for word, reply in self.server.faults.items() if word in query), whole)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body.encode())


@pytest.fixture
def mock():
    servers = []

    def start(handler, **state):
        server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), handler)
        vars(server).update(faults={}, clock=2000, host="one")
        vars(server).update(address=f"127.0.0.1:{server.server_address[1]}", **state)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def tables_of(steward):
    return {each["name"]: each["attrs"] for each in steward.json("list", "table")}


def exported(steward, type):
    return [each for each in map(json.loads, steward.export().splitlines()) if each["type"] == type]


def upstream(steward, name):
    nodes = steward.json("lineage", name, "--upstream", "--depth", "1")["nodes"]
    return {each["name"] for each in nodes if each["depth"] == 1 and each["type"] == "table"}


@pytest.mark.parametrize(
    ("kind", "target", "options", "cause"),
    [
        ("postgres", "postgres:///shop", [], "one host"),
        ("postgres", "postgres://127.0.0.1:1,127.0.0.1:2/shop", [], "one host"),
        ("postgres", "postgres://me:hush/hush@127.0.0.1:1/shop", [], "%2F"),
        ("postgres", "postgres://me:hush@127.0.0.1:1/shop?hostaddr=127.0.0.1", [], "no parameter 'hostaddr'"),
        ("postgres", "postgres://127.0.0.1:1?socket=relative", [], "absolute"),
        ("mysql", "postgres://me:hush@127.0.0.1:1", [], "such as mysql://"),
        ("mysql", "mysql://127.0.0.1:99999", [], "port"),
        ("clickhouse", "http://127.0.0.1:1", ["--reads", "yes"], "on, off or only-here"),
        ("hive-metastore", "thrift://127.0.0.1:1", ["--timeout", "0"], "from 1s"),
    ],
)
def test_a_wrong_target_or_option_is_refused(steward, kind, target, options, cause):
    result = steward.run("scan", kind, target, *options, status=2)
    assert cause in result.stderr
    assert "hush" not in result.stdout + result.stderr + steward.export()


def test_each_kind_times_out_at_its_target_whatever_the_environment_says(steward, tmp_path):
    schemes = {"postgres": "postgres", "mysql": "mysql", "clickhouse": "http", "hive-metastore": "thrift"}
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        socket.create_server(("127.0.0.2", silent.getsockname()[1])) as other,
        socket.create_server(str(tmp_path / "s"), family=socket.AF_UNIX) as local,
    ):
        address = f"localhost:{silent.getsockname()[1]}"
        env = {"PGHOSTADDR": "127.0.0.2", "MYSQL_UNIX_PORT": str(tmp_path / "s")}
        commands = [
            steward.another().command("scan", kind, f"{scheme}://me:hush@{address}", "--timeout", "1s")
            for kind, scheme in schemes.items()
        ]
        for scan in [subprocess.Popen(each, stderr=subprocess.PIPE, text=True, env=env) for each in commands]:
            with scan:
                first = scan.stderr.readline()
                scan.kill()
            assert address in first
            assert "time" in first
            assert "trying again" in first
            assert "hush" not in first
        for unused in (other, local):
            unused.setblocking(False)
            with pytest.raises(BlockingIOError):
                unused.accept()


def test_a_reply_that_is_cut_short_is_asked_for_again(steward, mock):
    server = mock(Metastore, tables={f"t{n}": hive_table(f"t{n}") for n in range(120)})
    server.faults["get_table_objects_by_name_req"] = lambda head, reply: reply[:-40]
    assert "trying again" in steward.run("scan", "hive-metastore", server.address).stderr
    tables = tables_of(steward)
    assert len(tables) == 120
    assert tables["dwd.t7"]["location"] == "s3://lake/dwd.db/t7"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (lambda head, reply: head + encoded(Fields({1: Fields({1: "Permission denied"})})), "Permission denied"),
        (lambda head, reply: b"HTTP/1.1 400 Bad Request\r\n\r\n", "not Thrift's"),
        (lambda head, reply: head + encoded(Fields({0: 7})), "gave no list"),
        (lambda head, reply: head + b"\x0b\0\0\x7f\xff\xff\xff", "more than 512"),
        (lambda head, reply: head + b"\x0c\0\0" * 100, "nests deeper"),
    ],
)
def test_a_failed_listing_deletes_nothing(steward, mock, fault, cause):
    server = mock(Metastore, tables={"a": hive_table("a")})
    steward.run("scan", "hive-metastore", server.address)
    server.faults["get_all_tables"] = fault
    message = steward.run("scan", "hive-metastore", server.address, status=1).stderr
    assert cause in message
    assert server.address in message
    assert set(tables_of(steward)) == {"dwd.a"}


def test_a_broken_or_withheld_table_costs_only_itself(steward, mock):
    server = mock(Metastore, tables={"a": hive_table("a"), "b": hive_table("b")})
    steward.run("scan", "hive-metastore", server.address)
    server.tables["b"] = None
    assert steward.json("scan", "hive-metastore", server.address)["deleted"] == 0
    broken = {"spark.sql.sources.provider": "json", "spark.sql.sources.schema": '{"fields":[{}]}'}
    server.tables = {"b": hive_table("b", parameters=broken), "c": hive_table("c")}
    assert steward.json("scan", "hive-metastore", server.address, status=1)["problems"][0].startswith("dwd.b: ")
    assert set(tables_of(steward)) == {"dwd.a", "dwd.b", "dwd.c"}


def test_a_partition_in_another_tables_folder_does_not_take_its_alias(steward, mock):
    server = mock(Metastore, tables={"a": hive_table("a", more={8: [Fields({1: "dt"})]}), "b": hive_table("b")})
    steward.run("scan", "hive-metastore", server.address)
    path = {"namespace": "s3://lake", "name": "dwd.db/b"}
    steward.ingest({"op": "UPSERT", "type": "task", "name": "job", "time": "2026-01-01", "inputs": [path]})
    assert upstream(steward, "job") == {"dwd.b"}


def test_a_dropped_table_leaves_none_of_its_names(steward, mock):
    server = mock(Metastore, tables={"a": hive_table("a"), "b": hive_table("b")})
    steward.run("scan", "hive-metastore", server.address)
    del server.tables["b"]
    steward.run("scan", "hive-metastore", server.address)
    assert set(tables_of(steward)) == {"dwd.a"}
    server.faults["get_all_databases"] = lambda head, reply: head + encoded(Fields({0: []}))
    assert "lists nothing" in steward.run("scan", "hive-metastore", server.address, status=1).stderr
    assert set(tables_of(steward)) == {"dwd.a"}


def test_a_trino_view_is_decoded(steward, mock):
    definition = {
        "originalSql": "SELECT id FROM hive.dwd.a JOIN b USING (id)",
        "catalog": "hive",
        "schema": "dwd",
        "columns": [{"name": "id", "type": "bigint"}],
    }
    text = f"/* Presto View: {base64.b64encode(json.dumps(definition).encode()).decode()} */"
    view = hive_table("v", more={10: text, 11: "/* Presto View */", 12: "VIRTUAL_VIEW"})
    server = mock(Metastore, tables={"a": hive_table("a"), "b": hive_table("b"), "v": view})
    steward.run("scan", "hive-metastore", server.address)
    assert upstream(steward, "dwd.v") == {"dwd.a", "dwd.b"}


def test_databases_can_be_left_out(steward, mock):
    server = mock(Metastore, tables={"a": hive_table("a")})
    assert (
        "no database" in steward.json("scan", "hive-metastore", server.address, "--databases", "d*,!dwd")["warnings"][0]
    )
    steward.run("scan", "hive-metastore", server.address, "--databases", "ads, d*")
    assert set(tables_of(steward)) == {"dwd.a"}


def test_accesses_are_bounded_and_have_the_logs_time(steward, mock):
    server = mock(ClickHouse, tables={"orders": "MergeTree"}, reads=1000)
    counts = []
    for minute in range(11):
        steward.run("scan", "clickhouse", server.address, "--now", f"2026-02-02T12:{minute:02}:00Z")
        counts.append(len(exported(steward, "access")))
    assert counts == [0, 5, 10, 15, 20, 25, 30, 35, 40, 40, 40]
    assert {each["time"] for each in exported(steward, "access")} == {"2026-02-02T02:40:00Z"}


def test_a_full_scan_loses_no_reads(steward, mock):
    server = mock(ClickHouse, tables={"orders": "MergeTree"}, reads=3)
    steward.run("scan", "clickhouse", server.address)
    steward.run("scan", "clickhouse", server.address, "--full")
    assert len(exported(steward, "access")) == 3


@pytest.mark.parametrize("loss", [None, "another server", "a pause in counting"])
def test_a_table_whose_counts_were_lost_is_not_cold(steward, mock, loss):
    server = mock(ClickHouse, tables={"orders": "MergeTree"}, reads=0)
    steward.configure(models={"cold_after": "2d"})
    for day in range(1, 6):
        for hour in (0, 12):
            is_the_moment = (day, hour) == (4, 0)
            if is_the_moment and loss == "another server":
                server.host, server.clock = "two", 3000
            paused = (200, json.dumps({"meta": ["name"], "data": [["log_queries"]]}))
            server.faults = {"system.settings": paused} if is_the_moment and loss == "a pause in counting" else {}
            now = f"2026-02-0{day}T{hour:02}:00:00Z"
            steward.run("scan", "clickhouse", server.address, "--now", now)
    runs = {"namespace": f"clickhouse://{server.address}", "attrs": {"observes": ["runs"], "since": "2026-02-01"}}
    steward.ingest({"op": "UPSERT", "type": "watch", "name": "*", "time": now, **runs})
    assert [each["heat"] for each in steward.json("lifecycle", "--now", now)] == ["warm" if loss else "cold"]
    assert [each["attrs"]["assumed"] for each in exported(steward, "access")] == [True] * bool(loss)


def test_only_tables_whose_every_read_is_logged_are_watched(steward, mock):
    tables = {"orders": "MergeTree", "orders_all": "ReplicatedMergeTree", "o*": "Log", "users": "Log", "a": "Log"}
    server = mock(ClickHouse, tables=tables, reads=1)
    for _ in range(2):
        steward.run("scan", "clickhouse", server.address)
    watches = {each["name"] for each in exported(steward, "watch") if each["namespace"].startswith("clickhouse:")}
    assert watches == {"shop.orders", "shop.o\\*", "shop.[au]*"}


def test_a_hidden_table_is_kept_until_it_is_known_to_be_dropped(steward, mock):
    server = mock(ClickHouse, tables={"a": "Log", "b": "Log"}, reads=0)
    steward.run("scan", "clickhouse", server.address)
    del server.tables["b"]
    server.faults["EXISTS TABLE"] = (500, "Code: 497. DB::Exception: Not enough privileges")
    assert "may no longer see shop.b" in steward.json("scan", "clickhouse", server.address)["warnings"][0]
    assert steward.json("scan", "clickhouse", server.address, "--full")["deleted"] == 0
    assert set(tables_of(steward)) == {"shop.a", "shop.b"}
    server.faults.clear()
    steward.run("scan", "clickhouse", server.address)
    assert set(tables_of(steward)) == {"shop.a"}


@pytest.mark.parametrize("body", ['{"meta":[],"data":[', '{"meta":[],"data":[],"exception":"Code: 241"}', "<html>"])
def test_an_answer_that_is_not_whole_deletes_nothing(steward, mock, body):
    server = mock(ClickHouse, tables={"a": "Log"}, reads=0)
    steward.run("scan", "clickhouse", server.address)
    server.faults["FROM system.tables"] = (200, body)
    assert "no whole answer" in steward.run("scan", "clickhouse", server.address, status=1).stderr
    assert set(tables_of(steward)) == {"shop.a"}
