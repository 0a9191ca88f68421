"""`load`, `query` and `spark-sql`, each with and without a daemon, and what the engine's agent makes of them."""

import csv
import io
import json
import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from commands import names, upsert
from engine_samples import ENDLESS, ORDERS, rows


@pytest.fixture(params=["alone", "served"])
def engine(request, steward, monkeypatch):
    if request.param == "served":
        steward.serve()
    monkeypatch.chdir(steward.folder)
    (steward.folder / "orders.csv").write_text(ORDERS)
    steward.run("load", "ods.orders", "orders.csv")
    return steward


def start_endless(steward, *options):
    """Returns once the statement before the endless one has answered."""
    command = steward.command("query", f"SELECT 1 AS first; {ENDLESS}", *options)
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert os.read(process.stdout.fileno(), 1)
    return process


def upstream(steward, name):
    return {node["name"] for node in steward.json("lineage", name, "--upstream")["nodes"]}


def test_json_has_one_result_a_statement(engine):
    totals, others = engine.json(
        "query",
        "SELECT country, sum(amount) AS total FROM ods.orders GROUP BY country ORDER BY country;"
        "SELECT day, NULL AS nothing, [1, 2] AS list, {'a': 'x'} AS record FROM ods.orders WHERE id = 1",
    )
    assert totals["columns"] == ["country", "total"]
    assert totals["rows"] == [["NO", 40], ["SE", 20]]
    assert totals["seconds"] > 0
    assert others["rows"] == [["2026-03-01", None, [1, 2], {"a": "x"}]]
    assert engine.json("query", "-- nothing") == []


def test_a_table_for_people_is_aligned_and_printable(engine):
    sql = "SELECT amount * id * id AS n, country || E'\\t' AS text, NULL AS none FROM ods.orders ORDER BY id"
    assert engine.run("query", sql).stdout.splitlines() == [
        "  n  text    none",
        "---  ------  ----",
        " 10  NO\\x09  NULL",
        " 80  SE\\x09  NULL",
        "270  NO\\x09  NULL",
        "(3 rows)",
    ]
    assert engine.run("query", "CREATE TABLE t AS FROM ods.orders; DROP TABLE t").stdout == "t: 3 rows\nt: dropped\n"
    plan = [line for (line,) in rows(engine, "EXPLAIN FROM ods.orders")]
    assert engine.run("query", "EXPLAIN FROM ods.orders").stdout.splitlines() == plan


def test_csv_keeps_text_as_text(engine):
    sql = """CREATE TABLE t (a INT); SELECT 'a,"b"\nc' AS a, '' AS b, NULL AS c, '=1+1' AS d, -5 AS e"""
    assert engine.run("query", sql, "--exact-csv").stdout == 'a,b,c,d,e\n"a,""b""\nc","",,=1+1,-5\n'
    guarded = engine.run("query", sql.partition(";")[2], "--csv")
    assert list(csv.reader(io.StringIO(guarded.stdout)))[1] == ['a,"b"\nc', "", "", "'=1+1", "-5"]
    assert "--exact-csv" in guarded.stderr


def test_a_large_result_arrives_whole(engine):
    assert rows(engine, "SELECT * FROM range(200000) ORDER BY 1") == [[number] for number in range(200000)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_script_may_be_saved_in_any_way(steward, encoding):
    script = steward.folder / "script.sql"
    script.write_bytes("-- Größe\r\nSELECT 'ø';\r\nSELECT\r\n2\r\n".encode(encoding))
    assert [result["rows"] for result in steward.json("query", "--file", script)] == [[["ø"]], [[2]]]


def test_a_script_stops_at_its_first_failure(engine):
    script = "DELETE FROM ods.orders WHERE id = 1;\nSELECT missing FROM ods.orders;\nDROP TABLE ods.orders;"
    result = engine.run("query", "--json", input=script, status=1)
    assert len(json.loads(result.stdout)) == 1
    assert "stdin:2" in result.stderr
    assert "missing" in result.stderr
    engine.run("query", "DROP TABLE ods.orders; SELEC 1", status=1)
    assert rows(engine, "SELECT count(*) FROM ods.orders") == [[2]]


def test_wrong_usage_has_status_2(engine):
    for arguments in (
        ["query", "SELECT 1", "--file", "orders.csv"],
        ["query", "SELECT 1", "--json", "--csv"],
        ["query", "SELECT 1", "--timeout", "soon"],
        ["load", "t"],
        ["load", "t", "orders.csv", "--header", "--no-header"],
        ["load", "t", "orders.csv", "--skip-lines", "many"],
        ["load", "t", "orders.csv", "--format", "xml"],
    ):
        engine.run(*arguments, status=2)
    assert "absent.sql" in engine.run("query", "--file", "absent.sql", status=1).stderr


def test_load_takes_its_options(engine):
    (engine.folder / "export").write_bytes("Report\nÅs|1,5|01/02/2026\n-|2,5|03/02/2026\n".encode("cp1252"))
    options = "--format csv --separator | --decimal-mark , --date-order dmy --encoding windows-1252 --null -"
    loaded = engine.json("load", "plan", "export", *options.split(), "--no-header", "--skip-lines", "1")
    assert (loaded["table"], loaded["rows"]) == ("plan", 2)
    assert rows(engine, "FROM plan ORDER BY 2") == [["Ås", 1.5, "2026-02-01"], [None, 2.5, "2026-02-03"]]
    engine.run("load", "clustered", "orders.csv", "--cluster-by", "country, day")
    assert "nope" in engine.run("load", "other", "orders.csv", "--cluster-by", "nope", status=1).stderr


def test_load_adds_all_or_nothing(engine):
    (engine.folder / "bad.csv").write_text(ORDERS + "4,NO,much,2026-03-04\n")
    assert "bad.csv:5" in engine.run("load", "ods.orders", "orders.csv", "bad.csv", status=1).stderr
    assert "absent.csv" in engine.run("load", "ods.orders", "orders.csv", "absent.csv", status=1).stderr
    assert engine.run("load", "ods.orders", "orders.csv").stdout == "Loaded 3 rows into ods.orders.\n"
    assert rows(engine, "SELECT count(*) FROM ods.orders") == [[6]]
    engine.run("load", "ods.orders", "orders.csv", "--overwrite")
    assert rows(engine, "SELECT count(*) FROM ods.orders") == [[3]]


@pytest.mark.parametrize("pipe", ["-", "/dev/stdin"])
def test_load_reads_a_pipe_and_notes_what_it_passes_over(engine, pipe):
    assert engine.run("load", "piped", pipe, input="Orders of March\n\n" + ORDERS).stderr
    assert rows(engine, "SELECT sum(amount) FROM piped") == [[60]]
    assert not list((engine.state / "incoming").iterdir())
    assert upstream(engine, "piped") == {"piped", "query/piped"}


def test_spark_sql_names_the_tables_files(engine):
    sql = engine.run("spark-sql", "ods.orders").stdout
    assert str(engine.state / "warehouse") in sql
    assert engine.json("spark-sql", "ods.orders")["sql"].strip() == sql.strip()
    assert "absent" in engine.run("spark-sql", "absent", status=1).stderr


def test_a_timeout_and_ctrl_c_cancel(engine):
    assert "time" in engine.run("query", ENDLESS, "--timeout", "0.1", status=1).stderr
    process = start_endless(engine)
    process.send_signal(signal.SIGINT)
    assert "cancel" in process.communicate(timeout=60)[1]
    assert process.returncode == 1
    assert rows(engine, "SELECT 1") == [[1]]


def test_a_client_that_goes_away_cancels_its_statement(steward, wait_until):
    steward.serve()
    steward.run("query", "CREATE TABLE t (n BIGINT)")
    command = steward.command("query", f"SELECT 1; INSERT INTO t {ENDLESS}")
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.read(1)
        process.kill()
    (run,) = wait_until(lambda: [each for each in steward.json("list", "run") if each["attrs"]["state"] == "failed"])
    assert "cancel" in run["attrs"]["error"]


def test_a_stopping_daemon_cancels_statements(steward):
    daemon = steward.serve()
    process = start_endless(steward)
    assert daemon.stop() == 0
    assert "the daemon is stopping" in process.communicate(timeout=60)[1]


def test_the_daemon_outlives_a_statement_beyond_its_budget(steward):
    steward.configure(engine={"threads": 2, "query_memory": "16MiB", "cache_memory": "16MiB"})
    daemon = steward.serve()
    greedy = "SELECT count(DISTINCT n::VARCHAR) FROM range(50000000) AS t(n)"
    assert "memory" in steward.run("query", greedy, status=1).stderr
    assert daemon.is_ready()
    assert rows(steward, "SELECT 1") == [[1]]


def test_commands_beyond_the_daemons_limit_wait_their_turn(steward):
    daemon = steward.serve()
    with ThreadPoolExecutor(12) as pool:
        outcomes = pool.map(lambda _: steward.run("query", ENDLESS, "--timeout", "500ms", status=1), range(12))
        assert daemon.is_ready()
        assert all("time" in each.stderr for each in outcomes)


def test_the_port_runs_no_sql(steward):
    daemon = steward.serve()
    for route, body in [("query", "SELECT 1"), ("load?table=t", ""), ("cancel?id=1", ""), ("spark-sql?table=t", None)]:
        assert daemon.request(f"/api/v1/{route}", body)[0] == 403


def test_writes_become_lineage(engine):
    engine.run(
        "query",
        "CREATE VIEW large AS SELECT * FROM ods.orders WHERE amount > 10;"
        "CREATE TABLE staged AS SELECT * FROM large;"
        "CREATE TABLE mart.Sales AS SELECT country, sum(amount) AS Total FROM staged GROUP BY country",
    )
    assert {"staged.amount", "large.amount", "ods.orders.amount"} <= upstream(engine, "mart.Sales.Total")
    engine.run("query", "DROP TABLE staged; DROP VIEW large")
    assert {"ods.orders", str(engine.folder / "orders.csv")} <= upstream(engine, "mart.Sales")
    tables = {each["name"]: each["attrs"] for each in engine.json("list", "table", "--namespace", "default")}
    assert set(tables) == {"ods.orders", "mart.sales"}
    sales = tables["mart.sales"]
    assert (names(sales["columns"]), sales["rows"]) == (["country", "Total"], 2)
    assert sales["bytes"] > 0
    assert sales["location"].startswith(str(engine.state / "warehouse"))
    assert engine.json("rejected") == []


def test_a_table_that_is_dropped_and_made_again_stays(engine):
    engine.run("query", "CREATE TABLE t (a INT); DROP TABLE t; CREATE VIEW t AS FROM ods.orders")
    assert upstream(engine, "t") >= {"ods.orders"}
    engine.run("query", "DROP VIEW t; CREATE TABLE t (b INT)")
    assert upstream(engine, "t") == {"t"}


def test_statements_are_measured(engine):
    engine.run("query", "CREATE TABLE t AS SELECT id FROM ods.orders; SELECT sum(amount * id) FROM ods.orders")
    (run,) = (each["attrs"] for each in engine.json("list", "run", "--name", "t/*"))
    assert (run["state"], run["input_rows"], run["output_rows"]) == ("success", 3, 3)
    assert min(run["cpu_seconds"], run["output_bytes"], run["stages"][0]["tasks"]) > 0
    (access,) = (each["attrs"] for each in engine.json("list", "access"))
    assert sorted(access["columns"]) == ["amount", "id"]
    assert access["user"]
    assert engine.json("nights") == []


def test_the_models_judge_the_engines_tables_and_vouch_for_no_others(steward):
    steward.configure(models={"cold_after": "1d", "hot_reads": 30})
    steward.ingest(upsert("table", "foreign"))
    steward.run("query", "CREATE TABLE idle AS SELECT 1 AS a; CREATE TABLE busy AS SELECT 1 AS a;" + "FROM busy;" * 40)
    assert [each["subject"] for each in steward.json("findings", "--kind", "hot_table")] == ["busy"]
    later = (datetime.now(UTC) + timedelta(hours=30)).isoformat()
    verdicts = {each["table"]: each["heat"] for each in steward.json("lifecycle", "--now", later)}
    assert (verdicts["idle"], verdicts["foreign"]) == ("cold", "unknown")


def test_reads_share_commits(steward):
    daemon = steward.serve()
    began = time.monotonic()
    steward.run("query", input="CREATE TABLE t AS SELECT 1 AS a;" + "FROM t;" * 500)
    assert len(steward.json("list", "access")) == 500
    assert daemon.metric("steward_commit_seconds_count") <= 4 + time.monotonic() - began


def test_a_kill_loses_no_answered_write_and_the_tables_are_mended(steward):
    daemon = steward.serve()
    steward.run("query", "CREATE TABLE a AS SELECT 1 AS n; CREATE TABLE b AS FROM a")
    # As a kill between the engine's commit and the agent's would leave them.
    now = datetime.now(UTC).isoformat()
    steward.ingest(upsert("table", "dropped", now, attrs={"engine_form": "table"}))
    steward.ingest(upsert("table", "b", now, attrs={"rows": 0}))
    daemon.kill()
    assert "a" in upstream(steward, "b")
    steward.run("query", "SELECT 1")
    assert {each["name"]: each["attrs"]["rows"] for each in steward.json("list", "table")} == {"a": 1, "b": 1}


@pytest.mark.parametrize("space", ["\u00a0", "\u3000"])
def test_a_pasted_space_parts_words_and_numbers(steward, space):
    (result,) = steward.json("query", "SELECT 1 AS n, 2.5 * 2 AS m".replace(" ", space))
    assert result["rows"] == [[1, 5]]


def test_a_fraction_before_a_placeholder_is_an_error(steward):
    assert "query:1:" in steward.run("query", "SELECT .1${x}", status=1).stderr
