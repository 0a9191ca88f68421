"""The agent spark-logs, on written logs and on the shared ones. tests/interop/spark_logs has real Spark."""

import gzip
import json
import os
import struct

import pytest
from spark_events import DAY, START, Log, hive_scan, insert, node, scan


@pytest.fixture
def logs(tmp_path):
    (tmp_path / "logs").mkdir()
    return tmp_path / "logs"


def listed(steward, kind):
    return {each["name"]: each for each in steward.json("list", kind)}


def names(refs):
    return sorted(ref["name"] for ref in refs)


def pairs(task):
    return {(flow["from"]["name"], flow["to"]["name"]) for flow in task["attrs"].get("flows", [])}


def scanned(steward, logs, log, *options):
    """The task and the run's attributes that one log gives."""
    steward.run("scan", "spark-logs", log.save(logs), *options)
    ((task,), (run,)) = steward.json("list", "task"), steward.json("list", "run")
    return task, run["attrs"]


def copying(name="job", **options):
    return Log(name, **options).run(insert("db.out", hive_scan("db.in")))


def test_the_shared_logs_match_their_truth(steward, shared_data):
    steward.run("scan", "spark-logs", shared_data / "spark/logs")
    tasks, runs = listed(steward, "task"), listed(steward, "run")
    truths = json.loads((shared_data / "spark/truth.json").read_text())
    assert sorted(tasks) == sorted(truth["app"] for truth in truths)
    for truth in truths:
        task, measured = tasks[truth["app"]], truth["measured"]
        run = runs[measured["app_id"]]["attrs"]
        assert (run["task"], run["state"]) == (truth["app"], truth["state"])
        assert (names(task["inputs"]), names(task["outputs"])) == (truth["inputs"], truth["outputs"])
        assert pairs(task) == {(source, edge["to"]) for edge in truth["edges"] for source in edge["from"]}
        assert "unresolved" not in run
        ours = ("tasks", "failed_tasks", "spill_bytes", "memory_spill_bytes", "files_written", "bytes_written")
        theirs = ("successful_tasks", "unsuccessful_tasks", "disk_bytes_spilled", "memory_bytes_spilled", *ours[4:])
        assert [run[key] for key in ours] == [measured[key] for key in theirs]
        assert run["task_seconds"] == measured["executor_run_time_ms"] / 1000
        shuffles = [stage for stage in run["stages"] if "max_records" in stage]
        assert measured["shuffle_stages"] == [
            {
                "stage": stage["id"],
                **{key: stage[key] for key in ("tasks", "max_records", "median_records")},
                "max_ms": pytest.approx(stage["max_seconds"] * 1000),
                "median_ms": pytest.approx(stage["median_seconds"] * 1000),
                "largest_task_record_share": round(stage["max_records"] / stage["total_records"], 3),
                "largest_task_time_share": round(stage["largest_task_seconds"] / stage["total_seconds"], 3),
            }
            for stage in shuffles
        ]
    assert steward.json("scan", "spark-logs", shared_data / "spark/logs")["changed"] == 0


def test_a_table_and_its_folder_are_one(steward, logs):
    pruned = scan("spark_catalog.db.in", "s3a://Lake/in/dt=1", "s3a://Lake/in/dt=2", "...", count=9, filters="dt")
    Log("first").run(insert("db.out", pruned)).end().save(logs)
    Log("second", "app-2").run(insert("db.other", scan("", "s3://lake/in/"))).end().save(logs)
    steward.run("scan", "spark-logs", logs, "--namespace", "prod")
    assert listed(steward, "task")["second"]["inputs"] == [{"namespace": "prod", "name": "db.in"}]
    assert listed(steward, "table")["db.in"]["attrs"]["location"] == "s3://lake/in"


def test_a_partition_that_lies_elsewhere_is_not_the_tables_location(steward, logs):
    scanned(steward, logs, Log().run(scan("db.in", "file:/imports/monday", filters="dt")).end())
    assert "location" not in listed(steward, "table")["db.in"]["attrs"]


@pytest.mark.parametrize(
    ("plan", "inputs", "is_complete"),
    [
        (scan("", "file:/a/1.csv", "file:/a/2.csv", "...", count=40), ["/a"], True),
        (scan("", "file:/a/1.csv"), ["/a/1.csv"], True),
        (scan("", "file:/a", "file:/b, c", "...", count=3), ["/a", "/b, c"], False),
        (node("BatchScan", "[id#1] lake.db.t [filters=] RuntimeFilters: []"), ["db.t"], True),
        (node("BatchScan lake.db.t.snapshots", "[id#1]"), ["db.t"], True),
        (node("Scan JDBCRelation((select * from a join b using (id)) q) [numPartitions=1] "), ["a", "b"], True),
        (node("Scan KafkaRelation(strategy=Assign[a-b-0, a-b-1], start=Earliest) "), ["a-b"], True),
        (node("Scan com.example.Relation@1f "), [], False),
    ],
)
def test_scans(steward, logs, plan, inputs, is_complete):
    task, run = scanned(steward, logs, Log().run(plan).end())
    assert (names(task["inputs"]), "unresolved" not in run) == (inputs, is_complete)
    assert task["attrs"]["unresolved_reads"] is not is_complete


@pytest.mark.parametrize(("scope", "is_read"), [("newAPIHadoopRDD", True), ("saveAsTextFile", False)])
def test_only_a_nameless_read_puts_a_tasks_inputs_in_doubt(steward, logs, scope, is_read):
    stage = {"Stage ID": 1, "RDD Info": [{"Scope": json.dumps({"name": scope}, separators=(",", ":"))}]}
    task, run = scanned(steward, logs, copying().add("SparkListenerStageCompleted", {"Stage Info": stage}).end())
    assert scope in run["unresolved"][0]
    assert task["attrs"]["unresolved_reads"] is is_read


def test_a_nameless_read_counts_for_90_days_whatever_the_order_of_the_logs(steward, logs):
    def doubt_after(log, *options):
        path = log.end().save(logs)
        steward.run("scan", "spark-logs", logs, *options)
        path.unlink()
        attrs = listed(steward, "task")["job"]["attrs"]
        return attrs["unresolved_reads"], attrs.get("unresolved_reads_at")

    when = "2026-03-01T00:01:40Z"
    assert doubt_after(copying(id="app-2", start=START + DAY)) == (False, None)
    assert doubt_after(Log().run(node("Scan com.example.Relation@1f "))) == (True, when)
    assert doubt_after(copying(id="app-3", start=START + 89 * DAY), "--full") == (True, when)
    assert doubt_after(copying(id="app-4", start=START + 91 * DAY)) == (False, when)


def test_a_task_or_table_is_found_once(steward, logs):
    for number in range(3):
        copying(id=f"app-{number}").end().save(logs)
    found = steward.json("scan", "spark-logs", logs)["found"]
    assert (found["task"], found["run"]) == (1, 3)


def test_options_name_the_servers_that_a_log_leaves_out(steward, logs):
    log = Log().run(node("Scan JDBCRelation(Orders) [numPartitions=1] "))
    log.run(node("Scan KafkaRelation(strategy=Subscribe[clicks], start=Earliest) ")).end()
    options = ("--jdbc-url", "jdbc:postgresql://db/shop?ssl=true", "--topic-servers", "k1:9092,k2:9092")
    assert scanned(steward, logs, log, *options)[0]["inputs"] == [
        {"namespace": "kafka://k1:9092", "name": "clicks"},
        {"namespace": "postgres://db:5432", "name": "shop.public.orders"},
    ]


@pytest.mark.parametrize("option", ["--jdbc-url", "--horizon", "--abandoned-after"])
def test_a_wrong_option_is_named(steward, logs, option):
    result = steward.run("scan", "spark-logs", logs, option, "soon", status=2)
    assert option[2:].replace("-", "_") in result.stderr


def test_a_staging_table_vanishes_and_a_swap_keeps_the_name(steward, logs):
    log = Log().catalog("Create", "db.stage").run(insert("db.stage", hive_scan("db.in")))
    early = log.save(logs, ".inprogress")
    steward.run("scan", "spark-logs", logs)
    assert "db.stage" in listed(steward, "table")
    log.catalog("Create", "db.next").run(insert("db.next", hive_scan("db.stage")))
    log.catalog("Drop", "db.stage").catalog("Drop", "db.prod").catalog("Rename", "db.next", newName="prod").end()
    early.unlink()
    task, run = scanned(steward, logs, log)
    assert (sorted(listed(steward, "table")), pairs(task)) == (["db.in", "db.prod"], {("db.in", "db.prod")})
    assert run["state"] == "success"


def test_rows_that_pass_through_an_rdd_keep_their_source(steward, logs):
    log = Log().run(hive_scan("db.a")).run(insert("db.x", node("Scan ExistingRDD", "[id#1]")))
    task, _ = scanned(steward, logs, log.run(insert("db.y", hive_scan("db.b"))).end())
    assert pairs(task) == {("db.a", "db.x"), ("db.b", "db.y")}


def test_flows_add_up_over_recent_runs(steward, logs):
    for day, table in [(40, "db.daily"), (30, "db.monthly"), (0, "db.retired")]:
        Log("job", f"app-{day}", START + day * DAY).run(insert(table, hive_scan("db.in"))).end().save(logs)
        steward.run("scan", "spark-logs", logs)
    assert pairs(listed(steward, "task")["job"]) == {("db.in", "db.daily"), ("db.in", "db.monthly")}


WRITE = insert("db.out", hive_scan("db.in"))


@pytest.mark.parametrize(
    ("log", "state", "outputs"),
    [
        (Log().run(WRITE, "boom").run(WRITE).end(), "success", ["db.out"]),
        (Log().run(hive_scan("db.in"), "boom").run(WRITE).end(), "success", ["db.out"]),
        (Log().run(WRITE, "boom").run(insert("db.audit")).end(), "failed", ["db.audit"]),
        (Log().run(WRITE).end(ExitCode=3), "failed", ["db.out"]),
        (Log().start_job().end_job("boom").end(), "failed", []),
        (Log().begin(WRITE).end(), "failed", []),
        (Log().begin(WRITE).start_job(True).finish(None).end_job("boom").end(), "failed", []),
        (Log().begin(WRITE).start_job(True).end_job("Job 1 cancelled").finish(None).end(), "success", ["db.out"]),
    ],
)
def test_state(steward, logs, log, state, outputs):
    task, run = scanned(steward, logs, log)
    assert (run["state"], names(task["outputs"])) == (state, outputs)


def test_secrets_stay_in_the_log(steward, logs):
    log = Log(**{"spark.my.key": "hunter2"}).run(WRITE, "no route to jdbc:mysql://db/x?password=hunter2").end()
    assert scanned(steward, logs, log)[1]["error"].startswith("no route")
    assert "hunter2" not in steward.export()


def test_executors_count_for_as_long_as_they_lived(steward, logs):
    log = Log(attempt="2", **{"spark.executor.memory": "4G"})
    for change, executor, second in [("Added", "1", 0), ("Added", "2", 10), ("Removed", "2", 30), ("Added", "3", 90)]:
        members = {"Executor ID": executor, "Timestamp": START + second * 1000, "Executor Info": {"Total Cores": 4}}
        log.add(f"SparkListenerExecutor{change}", members)
    for executor, mebibytes in [("driver", 3000), ("2", 700)]:
        members = {"Executor ID": executor, "Executor Metrics": {"JVMHeapMemory": mebibytes << 20}}
        log.add("SparkListenerStageExecutorMetrics", members)
    _, run = scanned(steward, logs, log.end())
    assert (run["executors_peak"], run["executor_seconds"], run["core_seconds"]) == (2, 130, 520)
    assert (run["memory_requested_mb"], run["memory_peak_mb"], run["memory_mb_seconds"]) == (4096, 700, 130 * 4096)
    assert list(listed(steward, "run")) == ["app-1_2"]


def lzf(text):
    return b"ZV\0" + struct.pack(">H", len(text)) + text


def snappy(text):
    block = bytes([len(text) & 127 | 128, len(text) >> 7, 61 << 2]) + struct.pack("<H", len(text) - 1) + text
    return b"\x82SNAPPY\0" + struct.pack(">III", 1, 1, len(block)) + block


def zstd(text):
    return b"\x28\xb5\x2f\xfd\0\x58" + (len(text) << 3 | 1).to_bytes(3, "little") + text


@pytest.mark.parametrize("pack", [lzf, snappy, zstd, gzip.compress, bytes])
def test_a_log_is_whole_or_cut_short(steward, logs, pack):
    log = copying().end()
    packed = pack(log.bytes(0, -1)) + pack(log.bytes(-1))
    (logs / "app-1").write_bytes(packed[:-20])
    assert "app-1" in steward.run("scan", "spark-logs", logs, status=1).stderr
    assert listed(steward, "run")["app-1"]["attrs"]["state"] == "running"
    (logs / "app-1").write_bytes(packed)
    steward.run("scan", "spark-logs", logs)
    run = listed(steward, "run")["app-1"]["attrs"]
    assert (run["state"], run["tasks"]) == ("success", 0)


def test_a_rolling_log_is_followed_and_compacted(steward, logs):
    log = copying().run(insert("db.late", hive_scan("db.out"))).end()
    folder = logs / "eventlog_v2_app-1"
    folder.mkdir()
    (folder / "appstatus_app-1.inprogress").touch()
    for index in range(1, 11):
        (folder / f"events_{index}_app-1.zstd").write_bytes(zstd(log.bytes(index - 1, index)))
    (folder / "events_11_app-1.zstd").write_bytes(zstd(log.bytes(10))[:30])
    steward.run("scan", "spark-logs", folder)
    assert names(listed(steward, "task")["job"]["outputs"]) == ["db.out"]

    (folder / "events_7_app-1.zstd.compact").write_bytes(zstd(log.bytes(0, 3)))
    (folder / "events_2_app-1.zstd").unlink()
    (folder / "events_11_app-1.zstd").write_bytes(zstd(log.bytes(10)))
    (folder / "appstatus_app-1.inprogress").rename(folder / "appstatus_app-1")
    steward.run("scan", "spark-logs", folder)
    run = listed(steward, "run")["app-1"]
    assert (run["attrs"]["state"], run["attrs"]["partial"]) == ("success", True)
    assert names(run["outputs"]) == ["db.late", "db.out"]

    (folder / "events_9_app-1.zstd").unlink()
    assert "parts are missing" in steward.run("scan", "spark-logs", folder, status=1).stderr


def test_a_silent_log_can_be_given_up(steward, logs):
    os.utime(copying().save(logs, ".inprogress"), (START / 1000, START / 1000))
    for now, state in [("2026-03-02", "running"), ("2026-03-05", "aborted")]:
        steward.run("scan", "spark-logs", logs, "--abandoned-after", "2d", "--now", now)
        assert listed(steward, "run")["app-1"]["attrs"]["state"] == state


def test_a_broken_log_costs_only_itself_and_fails_one_pass(steward, logs):
    copying("sound").end().save(logs)
    torn = copying("torn", id="app-2").end()
    (logs / "app-2").write_bytes(torn.bytes(0, 3) + b'{"Event":\n' + b"[" * 5000 + b"\n" + torn.bytes(3))
    (logs / "app-3.lz4").write_bytes(b"LZ4Block\x25" + struct.pack("<III", 4, 99, 0) + b"junk")
    (logs / "app-4.inprogress").touch()
    (logs / "README").write_text("Logs are kept for a week.\n")
    first = steward.json("scan", "spark-logs", logs, status=1)
    assert sorted(first["problems"]) == [
        f"{logs}/app-2:4: the line is left out, since it is not JSON",
        f"{logs}/app-3.lz4: its lz4 data is damaged near byte 25",
    ]
    assert first["warnings"] == [f"{logs}/README: it is not a Spark event log"]
    assert {name: names(task["outputs"]) for name, task in listed(steward, "task").items()} == {
        "sound": ["db.out"],
        "torn": ["db.out"],
    }
    second = steward.json("scan", "spark-logs", logs)
    assert (second["changed"], len(second["warnings"])) == (0, 3)


def test_an_event_beyond_the_limit_is_left_out(steward, logs):
    log = copying().add("Other", {"text": "x" * (64 << 20)}).end()
    assert "longer than the limit of 64" in steward.run("scan", "spark-logs", log.save(logs), status=1).stderr
    assert listed(steward, "run")["app-1"]["attrs"]["state"] == "success"
    assert listed(steward, "task")["job"]["attrs"]["unresolved_reads"]


def test_a_folder_of_other_files_is_no_watch_on_runs(steward, logs):
    (logs / "notes.txt").write_text("nothing yet")
    for _ in range(2):
        assert "not a Spark event log" in steward.run("scan", "spark-logs", logs).stderr
    assert '"watch"' not in steward.export()
    steward.run("scan", "spark-logs", copying().end().save(logs).parent, "--now", "2026-04-01T00:00:00Z")
    assert max(each["time"] for each in map(json.loads, steward.export().splitlines()) if each["type"] == "watch") == (
        "2026-04-01T00:00:00Z"
    )


def test_an_absent_target_is_named(steward, logs):
    assert f"{logs}/x: there is no such" in steward.run("scan", "spark-logs", logs / "x", status=1).stderr


def test_cleaning_up_logs_deletes_nothing(steward, logs):
    path = copying().end().save(logs)
    steward.run("scan", "spark-logs", logs)
    before = listed(steward, "task"), listed(steward, "run"), listed(steward, "table")
    path.unlink()
    assert steward.json("scan", "spark-logs", logs)["deleted"] == 0
    assert (listed(steward, "task"), listed(steward, "run"), listed(steward, "table")) == before


def test_a_log_beyond_the_horizon_gives_its_lineage(steward, logs):
    copying("new").end().save(logs)
    steward.run("scan", "spark-logs", logs)
    copying("old", id="app-2", start=START - 500 * DAY).end().save(logs)
    steward.run("scan", "spark-logs", logs)
    assert (list(listed(steward, "run")), names(listed(steward, "task")["old"]["outputs"])) == (["app-1"], ["db.out"])


def test_a_run_that_is_too_old_for_the_store_is_a_warning(steward, logs):
    steward.ingest({"op": "UPSERT", "type": "run", "name": "r", "time": "2026-03-01T00:00:00Z", "attrs": {"task": "t"}})
    copying(start=START - 500 * DAY).end().save(logs)
    report = steward.json("scan", "spark-logs", logs)
    assert (report["rejected"], report["beyond_horizon"]) == (0, 1)
    assert "1 runs or accesses are older than the store's horizon" in report["warnings"][0]
    assert names(listed(steward, "task")["job"]["inputs"]) == ["db.in"]


@pytest.mark.parametrize(
    ("name", "job", "namespace"), [("Daily ETLJob", "daily_etl_job", "default"), ("j", "j", "spark")]
)
def test_the_listeners_jobs_fold_into_the_task(steward, logs, name, job, namespace):
    def event(job_name, run_id, **facets):
        kind = {"jobType": {"integration": "SPARK", "processingType": "BATCH"}}
        job = {"namespace": "default", "name": job_name, "facets": kind}
        run = {"runId": run_id, "facets": facets}
        return {"eventType": "COMPLETE", "eventTime": "2026-03-01T00:01:40Z", "job": job, "run": run}

    parent = {"run": {"runId": "1"}, "job": {"namespace": "default", "name": job}}
    steward.ingest(event(job, "1"), event(f"{job}.collect", "2", parent=parent))
    listener = {"spark.extraListeners": "io.openlineage.spark.agent.OpenLineageSparkListener"}
    steward.run("scan", "spark-logs", copying(name, **listener).end().save(logs))
    assert [(task["namespace"], task["name"]) for task in steward.json("list", "task")] == [(namespace, name)]


def test_a_schedulers_run_gets_the_datasets_and_keeps_its_state(steward, logs):
    attrs = {"task": "dag.load", "state": "running"}
    steward.ingest(
        {"op": "UPSERT", "type": "run", "namespace": "af", "name": "r", "time": "2026-03-01", "attrs": attrs}
    )
    parent = {"JobNamespace": "af", "JobName": "dag.load", "RunId": "r"}
    log = copying(**{f"spark.openlineage.parent{key}": value for key, value in parent.items()}).end()
    task, run = scanned(steward, logs, log)
    assert (task["name"], task["attrs"]["spark_app"], names(task["outputs"])) == ("dag.load", "job", ["db.out"])
    assert (run["state"], run["application_state"]) == ("running", "success")
