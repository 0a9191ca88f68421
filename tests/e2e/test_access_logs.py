"""Query and audit logs, as reads."""

import gzip
import json
import os
import time
from datetime import date, timedelta

import pytest
from commands import names, upsert

HEADER = "time,user,table\n"
HDFS = "hdfs://nn:8020"


@pytest.fixture
def logs(tmp_path):
    (tmp_path / "logs").mkdir()
    return tmp_path / "logs"


def write(path, content, mode="wb", age=10):
    """Leaves the file looking `age` seconds old, so that no pass waits for its writer."""
    with path.open(mode) as file:
        file.write(content if isinstance(content, bytes) else content.encode())
    os.utime(path, (time.time() - age, time.time() - age))
    return path


def accesses(steward):
    commands = [json.loads(line) for line in steward.export().splitlines()]
    deleted = {each["name"] for each in commands if each["op"] == "DELETE"}
    return [each for each in commands if each["type"] == "access" and each["name"] not in deleted]


def tables_read(steward):
    return sorted(each["attrs"]["table"] for each in accesses(steward))


def rows(*numbers):
    return "".join(f"2026-03-01 09:{n // 60:02}:{n % 60:02},analyst,db.t{n:03}\n" for n in numbers)


def tables(*numbers):
    return [f"db.t{n:03}" for n in numbers]


@pytest.mark.parametrize("count", [2, 50])
def test_rotation_and_truncation_lose_and_double_nothing(steward, logs, count):
    log = write(logs / "reads.csv", HEADER + rows(*range(count)))

    def sent():
        return steward.json("scan", "query-log", log)["found"].get("access", 0)

    assert sent() == count
    assert steward.json("scan", "query-log", log)["changed"] == 0
    write(log, rows(100), "ab")
    log.rename(logs / "reads.csv.1")
    write(log, HEADER + rows(101))
    assert sent() == 2
    write(logs / "reads.csv.2.gz", gzip.compress((logs / "reads.csv.1").read_bytes()))
    write(logs / "reads.csv.1", log.read_text() + rows(102))
    write(log, HEADER + rows(103, 104, 105))
    assert sent() == 4
    steward.run("scan", "query-log", log, "--full")
    assert tables_read(steward) == tables(*range(count), *range(100, 106))


def test_a_file_of_many_chunks_is_resumed_at_its_line(steward, logs):
    padding = "".join(f"2026-03-01 09:00:00,analyst,,{'x' * 100}\r\n" for _ in range(70_000))
    log = write(logs / "reads.csv", "time,user,table,note\r\n" + padding)
    steward.run("scan", "query-log", log)
    write(log, rows(1) + "never,analyst,db.t\r\n", "ab")
    assert f"{log}:70003: 'never'" in steward.run("scan", "query-log", log, status=1).stderr
    assert tables_read(steward) == tables(1)


@pytest.mark.parametrize("cut", [8, 22, 30, 35])
def test_a_half_written_line_counts_once_it_is_whole(steward, logs, cut):
    log = write(logs / "reads.csv", HEADER + rows(1) + rows(2)[:cut])
    steward.run("scan", "query-log", log)
    write(log, rows(2)[cut:] + rows(3), "ab")
    steward.run("scan", "query-log", log)
    assert tables_read(steward) == names(steward.json("list", "table")) == tables(1, 2, 3)


def test_equal_rows_are_separate_reads_unless_an_id_says_otherwise(steward, logs):
    log = write(logs / "reads.csv", HEADER + rows(1, 1))
    steward.run("scan", "query-log", logs)
    write(log, rows(1), "ab")
    write(logs / "exported-again.csv", HEADER + rows(1, 1, 2))
    write(logs / "ids.csv", "query_id,time,table\n" + "q1,2026-03-01,db.t003\n" * 2)
    steward.run("scan", "query-log", logs)
    assert tables_read(steward) == tables(1, 1, 1, 2, 3)


def test_bad_lines_cost_only_themselves(steward, logs):
    bad = 'soon,analyst,db.x\n2999-01-01,analyst,db.x\n2026-03-01,"open,db.x\n2026-03-01,"b",db.t002\n2026-03-01,a\n'
    log = write(logs / "reads.csv", HEADER + rows(1) + bad + rows(3))
    problems = steward.json("scan", "query-log", log, status=1)["problems"]
    assert [each.split(": ")[0] for each in problems[:-1]] == [f"{log}:{line}" for line in (3, 4, 5, 7)]
    assert "4 bad lines" in problems[-1]
    assert tables_read(steward) == tables(1, 2, 3)
    steward.run("scan", "query-log", log)


def test_a_broken_file_costs_only_itself(steward, logs):
    write(logs / "good.csv", HEADER + rows(1))
    write(logs / "cut.csv.gz", gzip.compress((HEADER + rows(2)).encode())[:-4], age=7200)
    write(logs / "book.xlsx", b"PK\x03\x04....")
    write(logs / "other.csv", "a,b\n1,2\n")
    problems = "\n".join(steward.json("scan", "query-log", logs, status=1)["problems"])
    assert "cut short" in problems and "workbook" in problems and "other.csv: no header row" in problems
    assert tables_read(steward) == tables(1, 2)
    steward.run("scan", "query-log", logs, "--files", "good*")


def test_a_log_of_another_kind_stays_a_problem(steward, logs):
    write(logs / "reads.csv", HEADER + rows(1))
    for _ in range(2):
        assert "reads.csv:1: it has no 'allowed='" in steward.run("scan", "hdfs-audit", logs, status=1).stderr


ONE_READ = {"time": "2026-03-02T09:30:00Z", "user": "analyst", "table": "db.t"}


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("\ufeffsep=;\r\nReads\r\n\r\nTable Name;User;Start Time\r\ndb.t;analyst;02.03.2026 09:30\r\n;;\r\n", ()),
        ("Date\tTime\tUser\tSchema\tTable\r2026-03-02\t9:30 AM\tanalyst\tdb\tt".encode("utf-16"), ()),
        (HEADER + "3/2/26 9:30,analyst,db.t", ("--date-order", "mdy")),
        (HEADER + "46083.3958333,analyst,db.t\n", ()),
        (HEADER + '"Mar 2, 2026 10:30:00",analyst,db.t\n', ("--time-zone", "Europe/Berlin")),
        (HEADER + "2026-03-02 01:30:00.000 -0800,analyst,db.t\n", ("--time-zone", "Asia/Tokyo")),
        (HEADER + "09h30 2026/02/03,analyst,db.t\n", ("--time-format", "%Hh%M %Y/%d/%m")),
        ("db.t|1772443800000|analyst\n", ("--header", "table,time,user")),
        ("wann,wer,was\n20260302093000,analyst,db.t\n", "--time-column wann --user-column wer --table-column was"),
        ('time,user,query\n2026-03-02 09:30:00 UTC,analyst,"SELECT ""a"", b\nFROM t"\n', ("--schema", "db")),
        (json.dumps(ONE_READ), ()),
        (json.dumps([ONE_READ], indent=2), ()),
        ('{"ts": 1772443800, "by": {"name": "analyst"}, "tables": ["db.t"]}\n', ("--user-column", "by.name")),
    ],
    ids=range(13),
)
def test_a_plain_log_is_read_however_it_was_saved(steward, logs, content, options):
    options = options.split() if isinstance(options, str) else options
    steward.run("scan", "query-log", write(logs / "log", content), *options)
    assert [{"time": each["time"], **each["attrs"]} for each in accesses(steward)] == [ONE_READ]


def test_an_ambiguous_date_is_not_guessed(steward, logs):
    log = write(logs / "reads.csv", HEADER + "01/02/2026,analyst,db.t\n")
    assert "reads.csv:2: the date 01/02/2026" in steward.run("scan", "query-log", log, status=1).stderr
    assert tables_read(steward) == []


@pytest.mark.parametrize("option", ["--time-zone", "--since", "--date-order", "--delimiter", "--dialect", "--header"])
def test_a_wrong_option_is_refused(steward, logs, option):
    assert steward.run("scan", "query-log", logs, option, "nonsense", status=2).stderr


def test_failures_writes_and_ignored_users_are_no_reads(steward, logs):
    lines = ["a,db.read,SELECT,OK", "a,db.x,SELECT,Access denied", "a,db.x,INSERT,OK", "backup-1,db.x,SELECT,OK"]
    log = write(logs / "log", "time,user,table,action,status\n" + "".join(f"2026-03-01,{each}\n" for each in lines))
    steward.run("scan", "query-log", log, "--ignore-users", "backup-*")
    assert tables_read(steward) == ["db.read"]


@pytest.mark.parametrize(
    "content",
    [
        "time,query,status\n2026-03-01,,OK\n2026-03-02,NULL,failed\n",
        '{"time": "2026-03-01", "tables": [{"name": "db.t"}]}\n',
    ],
    ids=["redacted", "objects"],
)
def test_rows_that_name_nothing_show_no_watch(steward, logs, content):
    assert "no new row names a table" in steward.run("scan", "query-log", write(logs / "log", content)).stderr
    assert "watch" not in {json.loads(line)["type"] for line in steward.export().splitlines()}


def test_reads_beyond_the_horizon_fail_no_pass(steward, logs):
    steward.ingest(upsert("access", "recent", attrs={"table": "db.t000"}))
    log = write(logs / "reads.csv", HEADER + "2020-01-01,analyst,db.old\n" + rows(1))
    assert steward.another().json("scan", "query-log", log, "--since", "2026-01-01")["found"] == {"access": 1}
    assert "horizon" in steward.run("scan", "query-log", log).stderr
    write(log, rows(2), "ab")
    steward.run("scan", "query-log", log)
    assert tables_read(steward) == tables(0, 1, 2)


@pytest.mark.parametrize(("last_row", "rejected"), [("", 0), ("2999-01-01,analyst,db.early\n", 1)])
def test_more_old_reads_than_a_daemon_names_hide_no_other_refusal(steward, logs, last_row, rejected):
    steward.ingest(upsert("access", "recent", attrs={"table": "db.t000"}))
    old = "".join(f"2020-01-01,analyst,db.old{number}\n" for number in range(1200))
    log = write(logs / "reads.csv", HEADER + old + last_row)
    options = ["--to", steward.serve().url, "--now", "2999-01-02"][: 4 if rejected else 2]
    report = steward.another().json("scan", "query-log", log, *options, status=rejected)
    assert (report["beyond_horizon"], report["rejected"] > 0) == (1200, bool(rejected))


def audit(path, command="open", allowed="true", when="2026-03-01 09:10:11,123", user="analyst@REALM"):
    fields = [f"allowed={allowed}", f"ugi={user} (auth:PROXY) via hive/host@REALM (auth:KERBEROS)", "ip=/192.0.2.1"]
    fields += [f"cmd={command}", f"src={path}", "dst=null", "perm=null", "proto=rpc"]
    return f"{when} INFO FSNamesystem.audit: " + "\t".join(fields) + "\n"


def test_file_reads_land_on_their_tables(steward, logs):
    unique = "0a1b2c3d-0000-4000-8000-0123456789ab"
    owners = {
        "/wh/dwd.db/orders/dt=1/HIVE_UNION_SUBDIR_1/000000_0": "/wh/dwd.db/orders",
        "/lake/env=prod/clicks/dt=1/hour=2/part-0.parquet": "/lake/env=prod/clicks",
        "/lake/events/2026/03/01/part-0.gz": "/lake/events",
        "/lake/acid/delta_0000002_0000002_0000/bucket_00000": "/lake/acid",
        f"/lake/ice/data/day=1/00000-3-{unique}-00001.parquet": "/lake/ice",
        "/lake/plain/data/part-0.csv": "/lake/plain/data",
        "/lake/_raw \\u8BA2/a.csv": "/lake/_raw 订",
        "/custom/feed/eu/north/a.csv": "/custom/feed",
    }
    noise = ["/lake/x/_delta_log/1.json", "/lake/x/metadata/v1.metadata.json", "/user/a/.staging/job/split"]
    noise += ["/lake/x/_temporary/0/part-0", "/libs/a.jar", "/app-logs/a/logs/1/host", "/scratch/a/b"]
    no_reads = audit("/lake/x/a", allowed="false") + audit("/lake/x/a", "create") + audit("/lake/x/a", "getfileinfo")
    write(logs / "hdfs-audit.log", "".join(map(audit, [*owners, *noise])) + no_reads + audit("/x/a", user="steward"))
    options = ("--namespace", HDFS, "--table-paths", "/custom/*", "--ignore-paths", "/scratch/*")
    steward.run("scan", "hdfs-audit", logs, *options)
    assert tables_read(steward) == sorted(names(steward.json("list", "table"))) == sorted(owners.values())
    assert {(each["namespace"], each["attrs"]["user"]) for each in accesses(steward)} == {(HDFS, "analyst")}


def test_many_file_reads_are_one_access_an_hour_across_passes(steward, logs):
    steward.ingest(upsert("table", "/wh/t", namespace=HDFS, alias_of={"namespace": "default", "name": "db.t"}))
    log = write(logs / "hdfs-audit.log", "".join(audit(f"/wh/t/dt={n}/part-{n}") for n in range(5000)))
    assert steward.json("scan", "hdfs-audit", log, "--namespace", HDFS)["found"]["access"] == 1
    write(
        log, audit("/wh/t/a", when="2026-03-01 09:59:00,000") + audit("/wh/t/a", when="2026-03-01 10:00:00,000"), "ab"
    )
    steward.run("scan", "hdfs-audit", log, "--namespace", HDFS)
    assert sorted(each["time"] for each in accesses(steward)) == ["2026-03-01T09:00:00Z", "2026-03-01T10:00:00Z"]
    assert names(steward.json("list", "table")) == ["db.t"]


def test_a_log_proves_a_watch_only_until_its_last_record(steward, logs):
    days = [date(2026, 1, 1) + timedelta(n) for n in range(100)]
    write(logs / "audit.log", "".join(audit("/", "listStatus", when=f"{day} 12:00:00,000") for day in days))
    runs = {"observes": ["runs"], "since": "2026-01-01T00:00:00Z"}
    steward.ingest(
        upsert("table", "/wh/t", "2026-01-01T00:00:00Z", namespace=HDFS),
        upsert("watch", "*", "2026-06-01T00:00:00Z", namespace=HDFS, attrs=runs),
    )
    for now, cold in [("2026-04-11", ["cold_table"]), ("2026-04-12", []), ("2026-04-13", [])]:
        scan = steward.run("scan", "hdfs-audit", logs, "--namespace", HDFS, "--now", f"{now}T06:00:00Z")
        assert [each["kind"] for each in steward.json("findings", "--now", f"{now}T06:00:00Z")] == cold
        assert ("its newest record" in scan.stderr) == (not cold)


def request(key, operation="REST.GET.OBJECT", status=200, session="a"):
    who = f"arn:aws:sts::000000000000:assumed-role/etl/{session}"
    line = "-" if "COPY" in operation else f'"GET /{key} HTTP/1.1"'
    return (
        f'owner lake [01/Mar/2026:09:10:11 +0000] 192.0.2.1 {who} ID {operation} {key} {line} {status} - 1 1 "a b" -\n'
    )


def test_s3_requests_that_got_data_are_reads(steward, logs):
    (logs / "2026/03").mkdir(parents=True)
    first = request("wh/orders/dt%253D1/a.parquet", status=206) + request("wh/orders/dt%3D2/b.parquet", session="b")
    write(logs / "2026/03/first", first + request("wh/copied/a", "REST.COPY.OBJECT_GET"))
    others = [request("x/a", status=403), request("x/a", status=404), request("x/a", "REST.PUT.OBJECT"), request("x/")]
    write(logs / "second", "".join(others) + request("x/a", "REST.HEAD.OBJECT") + request("-", "REST.GET.BUCKET"))
    steward.run("scan", "s3-access", logs)
    assert tables_read(steward) == ["wh/copied", "wh/orders"]
    assert {(each["namespace"], each["attrs"]["user"]) for each in accesses(steward)} == {("s3://lake", "etl")}


def in_trino(table, catalog="catalog", **more):
    return dict(zip((catalog, "schema", "table"), table.split("."), strict=True), **more)


def event(query, read=(), state="FINISHED", kind="SELECT", output=None):
    return {
        "metadata": {"queryId": query, "queryState": state, "tables": [in_trino(each) for each in read]},
        "context": {"user": "analyst", "queryType": kind, "catalog": "hive", "schema": "ods"},
        "ioMetadata": {"inputs": [in_trino(each, "catalogName") for each in read[:1]], "output": output},
        "createTime": "2026-03-01T09:00:00.000Z",
        "endTime": "2026-03-01T09:00:05.000Z",
    }


def test_trino_events_give_reads_and_lineage(steward, logs):
    total = {"columnName": "total", "sourceColumns": [in_trino("hive.ods.orders", columnName="amount")]}
    output = in_trino("hive.ads.revenue", "catalogName", columns=[total])
    bare = event("q5")
    bare["metadata"] = {"queryId": "q5", "queryState": "FINISHED", "query": "SELECT * FROM users"}
    del bare["ioMetadata"]
    events = [
        event("q1", ["hive.ods.x"], "QUEUED"),
        event("q1", ["hive.ods.base", "hive.ods.view", "hive.information_schema.tables", "hive.ods.x$files"]),
        event("q2", ["hive.ods.x"], "FAILED"),
        event("q3", ["hive.ods.x"], kind="EXPLAIN"),
        {"eventPayload": event("q4", ["hive.ods.orders", "hive.ads.revenue"], kind="INSERT", output=output)},
        bare,
    ]
    lines = [json.dumps(each) + "\n" for each in events]
    log = write(logs / "events.log", lines[0][:30] + "\n" + "".join(lines) + "2026-03-01 INFO " + lines[1])
    assert "events.log:1:" in steward.run("scan", "trino-log", log, status=1).stderr
    assert tables_read(steward) == ["hive.ods.base", "hive.ods.orders", "hive.ods.users", "hive.ods.view"]
    assert "hive.ads.revenue" in names(steward.json("lineage", "hive.ods.orders", "--downstream")["nodes"])
    assert "hive.ods.orders.amount" in names(steward.json("lineage", "hive.ads.revenue.total", "--upstream")["nodes"])


def test_a_state_that_trino_does_not_have_is_a_bad_line(steward, logs):
    events = [event("q1", ["hive.ods.a"]), event("q2", ["hive.ods.b"], "DONE")]
    log = write(logs / "events.log", "".join(json.dumps(each) + "\n" for each in events))
    assert "events.log:2: its queryState, 'DONE'" in steward.run("scan", "trino-log", log, status=1).stderr
    assert tables_read(steward) == ["hive.ods.a"]


def test_a_trino_catalog_may_be_another_agents_namespace(steward, logs):
    log = write(logs / "events.log", json.dumps(event("q1", ["hive.ods.orders"])) + "\n")
    steward.ingest(upsert("table", "hive.ods.orders", namespace="trino://t:8080"))
    steward.run("scan", "trino-log", log, "--namespace", "trino://t:8080", "--catalogs", "hive=hive://h:9083")
    found = [(each["namespace"], each["name"]) for each in steward.json("list", "table")]
    assert found == [("hive://h:9083", "ods.orders")]
    assert [each["namespace"] for each in accesses(steward)] == ["hive://h:9083"]
