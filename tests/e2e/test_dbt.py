"""The agent dbt, on written artifacts and on the shared projects."""

import json
import os
import re

import pytest
from commands import names, upsert


def column(name, **more):
    return {name: {"name": name, **more}}


def model(name, sql=None, parents=(), kind="model", materialized="table", **more):
    node = {
        "unique_id": f"{kind}.shop.{name}",
        "resource_type": kind,
        "package_name": "shop",
        "name": name,
        "alias": name,
        "database": "db",
        "schema": "mart",
        "relation_name": f"db.mart.{name}",
        "original_file_path": f"{kind}s/{name}.{'csv' if kind == 'seed' else 'sql'}",
        "checksum": {"checksum": "1"},
        "compiled_code": sql,
        "depends_on": {"nodes": [each["unique_id"] for each in parents]},
    }
    return {**node, **more, "config": {"materialized": materialized, **more.get("config", {})}}


RAW = model("orders", kind="source", schema="raw", identifier="orders_v2", relation_name="db.raw.orders_v2")
STAGED = model("staged", "select id, cents / 100 as amount from db.raw.orders_v2", [RAW], materialized="view")
SALES = model("sales", "select * from db.mart.staged", [STAGED], columns=column("amount", description="In euros"))


def metadata(kind, version, invocation="one"):
    return {
        "dbt_schema_version": f"https://schemas.getdbt.com/dbt/{kind}/v{version}.json",
        "adapter_type": "postgres",
        "invocation_id": invocation,
        "generated_at": "2026-03-01T02:00:00Z",
    }


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.target = folder / "target"
        self.write("dbt_project.yml", "name: shop\n")

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    def manifest(self, *nodes, version=12, **more):
        manifest = {"metadata": metadata("manifest", version), "nodes": {}, **more}
        for node in nodes:
            kind = node["resource_type"]
            section = "nodes" if kind in ("model", "seed", "snapshot", "test") else kind + "s"
            manifest.setdefault(section, {})[node["unique_id"]] = node
        return self.write("target/manifest.json", manifest)

    def catalog(self, node, columns, invocation="one"):
        listed = {name: {"name": name, "type": "int", "index": columns.index(name)} for name in sorted(columns)}
        entry = {"unique_id": node["unique_id"], "metadata": {"schema": node["schema"]}, "columns": listed}
        catalog = {"metadata": metadata("catalog", 1, invocation), "nodes": {node["unique_id"]: entry}}
        self.write("target/catalog.json", catalog)

    def results(self, which, *outcomes, **arguments):
        timing = [{"name": "execute", "started_at": "2026-03-01T01:00:00Z", "completed_at": "2026-03-01T01:05:00Z"}]
        results = [
            {"unique_id": node["unique_id"], "status": status, "message": "why", "timing": timing * (status != "error")}
            for node, status in outcomes
        ]
        content = {"metadata": metadata("run-results", 6), "results": results, "args": {"which": which, **arguments}}
        self.write("target/run_results.json", content)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "shop")


def listed(steward, kind):
    return {each["name"]: each for each in steward.json("list", kind)}


def columns(steward, table):
    return names(listed(steward, "table")[table]["attrs"].get("columns", []))


def upstream(steward, name):
    return set(names(steward.json("lineage", name, "--upstream")["nodes"])) - {name}


def runs(steward):
    commands = [json.loads(line) for line in steward.export().splitlines()]
    return {each["attrs"]["task"]: each for each in commands if each["type"] == "run"}


@pytest.mark.parametrize("target", ["", "target", "target/manifest.json"])
def test_a_project_is_found_from_any_of_its_places(steward, project, target):
    project.manifest(RAW, STAGED, SALES)
    steward.run("scan", "dbt", project.folder / target)
    sales = listed(steward, "task")["model.shop.sales"]
    assert (names(sales["inputs"]), names(sales["outputs"])) == (["db.mart.staged"], ["db.mart.sales"])
    assert names(sales["depends_on"]) == ["model.shop.staged"]
    assert upstream(steward, "db.mart.sales.amount") == {"db.mart.staged.amount", "db.raw.orders_v2.cents"}
    assert steward.json("scan", "dbt", project.folder / target)["changed"] == 0


def test_the_target_path_is_followed(steward, project):
    project.manifest(RAW, STAGED)
    project.target.rename(project.folder / "out")
    project.write("dbt_project.yml", "name: shop\r\ntarget-path: 'out'  # compiled\r\n")
    assert steward.json("scan", "dbt", project.folder)["found"] == {"table": 2, "task": 1}


def test_only_what_is_built_is_a_task(steward, project):
    inlined = model("inlined", parents=[STAGED], materialized="ephemeral")
    second = model("totals.v2", parents=[inlined], alias="totals_v2", version=2)
    foreign = model("foreign", original_file_path="")
    others = [model("off", config={"enabled": False}), model("unique", parents=[STAGED], kind="test"), foreign]
    project.manifest(RAW, STAGED, inlined, second, *others, disabled={"model.shop.old": [model("old")]})
    steward.run("scan", "dbt", project.folder)
    tasks = listed(steward, "task")
    assert set(tasks) == {"model.shop.staged", "model.shop.totals.v2"}
    assert names(tasks["model.shop.totals.v2"]["inputs"]) == ["db.mart.staged"]
    assert names(tasks["model.shop.totals.v2"]["depends_on"]) == ["model.shop.staged"]
    tables = {"db.raw.orders_v2", "db.mart.staged", "db.mart.totals_v2", "db.mart.foreign"}
    assert set(listed(steward, "table")) == tables


def test_exposures_and_metrics_are_services_with_owners(steward, project):
    sales = {**SALES, "group": "finance", "tags": ["daily"]}
    semantic = model("sales", parents=[sales], kind="semantic_model")
    revenue = model("revenue", parents=[semantic], kind="metric")
    owner = {"name": None, "email": "bi@example.org"}
    board = model("board", parents=[revenue, RAW], kind="exposure", owner=owner, meta={"grade": "P0"})
    group = model("finance", kind="group", owner={"name": "Finance"})
    project.manifest(RAW, STAGED, sales, semantic, revenue, board, group)
    steward.run("scan", "dbt", project.folder)
    services = listed(steward, "service")
    assert set(services) == {"exposure.shop.board", "metric.shop.revenue"}
    assert services["exposure.shop.board"]["attrs"]["owner"] == "bi@example.org"
    assert "db.mart.sales" in upstream(steward, "exposure.shop.board")
    table = listed(steward, "table")["db.mart.sales"]["attrs"]
    assert (table["owner"], table["tags"]) == ("Finance", ["daily"])
    assert {each["grade"] for each in steward.json("grades")} == {"P0"}


def test_columns_are_sent_whole_or_not_at_all(steward, project):
    starred = model("starred", "select * from db.raw.orders_v2", [RAW], columns=column("id", description="Key"))
    agreed = model("agreed", columns=column("z") | column("a"), config={"contract": {"enforced": True}})
    seed = model("rates", kind="seed", materialized="seed")
    project.write("seeds/rates.csv", '\ufeffcode,"rate"\r\nEUR,1\r\n')
    project.manifest(RAW, STAGED, SALES, starred, agreed, seed)
    steward.run("scan", "dbt", project.folder)
    tables = listed(steward, "table")
    assert tables["db.mart.sales"]["attrs"]["columns"] == [
        {"name": "id"},
        {"name": "amount", "description": "In euros"},
    ]
    assert "columns" not in tables["db.mart.starred"]["attrs"]
    assert tables["db.mart.starred"]["attrs"]["documented_columns"] == [{"name": "id", "description": "Key"}]
    assert (columns(steward, "db.mart.agreed"), columns(steward, "db.mart.rates")) == (["z", "a"], ["code", "rate"])

    project.catalog(RAW, ["id", "cents"])
    steward.run("scan", "dbt", project.folder)
    assert columns(steward, "db.mart.starred") == ["id", "cents"]


def test_a_catalog_older_than_a_models_query_gives_way(steward, project):
    project.manifest(RAW, STAGED)
    project.catalog(STAGED, ["id", "dropped"], invocation="earlier")
    steward.run("scan", "dbt", project.folder)
    assert columns(steward, "db.mart.staged") == ["id", "amount"]


def test_a_partial_invocation_keeps_the_sql_of_unchanged_models(steward, project):
    project.manifest(RAW, STAGED, SALES)
    steward.run("scan", "dbt", project.folder)
    project.manifest(RAW, {**STAGED, "compiled_code": None}, SALES)
    assert steward.json("scan", "dbt", project.folder)["changed"] == 0
    project.manifest(RAW, {**STAGED, "compiled_code": None, "checksum": {"checksum": "2"}}, SALES)
    assert "run 'dbt compile'" in steward.run("scan", "dbt", project.folder).stderr
    assert "sql" not in listed(steward, "task")["model.shop.staged"]["attrs"]


@pytest.mark.parametrize(
    ("age", "schema", "expected"), [(-10, "raw", ["id", "amount"]), (10, "raw", []), (-10, "raw_dev", [])]
)
def test_compiled_files_are_used_while_they_are_current(steward, project, age, schema, expected):
    project.manifest(RAW, {**STAGED, "compiled_code": None})
    written = project.write("models/staged.sql", "").stat().st_mtime
    compiled = project.write("target/compiled/shop/models/staged.sql", STAGED["compiled_code"].replace("raw", schema))
    os.utime(compiled, (written - age, written - age))
    steward.run("scan", "dbt", project.folder)
    assert columns(steward, "db.mart.staged") == expected


def test_builds_are_runs_at_their_own_times(steward, project):
    test, last = model("unique", kind="test"), model("last")
    project.manifest(RAW, STAGED, SALES, test, last)
    project.results("build", (STAGED, "success"), (SALES, "error"), (test, "pass"), (last, "skipped"))
    steward.run("scan", "dbt", project.folder)
    found = runs(steward)
    assert {task: (run["attrs"]["state"], run["time"]) for task, run in found.items()} == {
        "model.shop.staged": ("success", "2026-03-01T01:05:00Z"),
        "model.shop.sales": ("failed", "2026-03-01T02:00:00Z"),
    }
    assert found["model.shop.sales"]["attrs"]["error"] == "why"
    assert steward.json("scan", "dbt", project.folder)["changed"] == 0
    assert "run" not in steward.another().json("scan", "dbt", project.folder, "--runs", "false")["found"]


@pytest.mark.parametrize(("which", "arguments"), [("compile", {}), ("generate", {}), ("run", {"empty": True})])
def test_what_built_nothing_is_no_run(steward, project, which, arguments):
    project.manifest(RAW, STAGED)
    project.results(which, (STAGED, "success"), **arguments)
    assert "run" not in steward.json("scan", "dbt", project.folder)["found"]


@pytest.mark.parametrize(
    ("options", "left"), [((), set()), (("--table-namespace", "postgres://h:5432"), {"db.mart.sales"})]
)
def test_a_removed_model_leaves_its_table_where_others_know_it(steward, project, options, left):
    project.manifest(RAW, STAGED, SALES)
    steward.run("scan", "dbt", project.folder, *options)
    project.manifest(RAW, STAGED)
    steward.run("scan", "dbt", project.folder, *options)
    assert set(listed(steward, "task")) == {"model.shop.staged"}
    assert set(listed(steward, "table")) == {"db.raw.orders_v2", "db.mart.staged"} | left


def test_openlineage_names_meet_the_projects(steward, project):
    project.manifest(RAW, STAGED)
    tables = [{"namespace": "postgres://h:5432", "name": "db.raw.orders"}]
    steward.ingest(upsert("task", "db.mart.shop.staged.build.run", namespace="dbt", inputs=tables))
    steward.run("scan", "dbt", project.folder, "--table-namespace", "postgres://H:5432")
    assert set(listed(steward, "task")) == {"model.shop.staged"}
    assert set(listed(steward, "table")) == {"db.raw.orders_v2", "db.mart.staged"}


@pytest.mark.parametrize(("namespace", "options"), [("dbt", ()), ("prod", ("--namespace", "prod"))])
def test_a_build_that_openlineage_reports_too_is_one_run(steward, project, namespace, options):
    def event(job, kind):
        facets = {"jobType": {"jobType": kind, "integration": "DBT"}, "dbt_node": {"unique_id": STAGED["unique_id"]}}
        return {
            "eventType": "COMPLETE",
            "eventTime": "2026-03-01T01:05:00Z",
            "job": {"namespace": namespace, "name": f"db.mart.shop.staged.build.{job}", "facets": facets},
            "run": {"runId": f"id-of-{job}", "facets": {"dbt_run": {"invocation_id": "one"}}},
        }

    project.manifest(RAW, STAGED)
    project.results("build", (STAGED, "success"))
    steward.run("scan", "dbt", project.folder, *options)
    steward.ingest(event("run", "MODEL"), event("test", "TEST"))
    assert sorted(each["name"] for each in steward.json("list", "run")) == ["id-of-test", "model.shop.staged/one"]
    build = listed(steward, "run")["model.shop.staged/one"]["attrs"]
    assert (build["run_id"], build["started"]) == ("id-of-run", "2026-03-01T01:00:00Z")


def test_a_removed_models_runs_still_count_as_reads(steward, project):
    project.manifest(RAW, STAGED, SALES)
    project.results("build", (SALES, "success"))
    steward.run("scan", "dbt", project.folder, "--now", "2026-03-01T03:00:00Z")
    project.manifest(RAW, STAGED)
    steward.run("scan", "dbt", project.folder, "--now", "2026-03-02T00:00:00Z")
    verdicts = steward.json("lifecycle", "--now", "2026-03-03T00:00:00Z")
    assert [each.get("last_read") for each in verdicts if each["table"] == "db.mart.staged"] == ["2026-03-01"]


def test_runs_show_a_watch_in_the_namespace_of_their_tasks(steward, project):
    project.manifest(RAW, STAGED)
    project.results("build", (STAGED, "success"))
    steward.run("scan", "dbt", project.folder)
    commands = [json.loads(line) for line in steward.export().splitlines()]
    watches = {each["namespace"]: each for each in commands if each["type"] == "watch"}
    assert (watches["default"]["attrs"]["observes"], watches["default"]["time"]) == (["runs"], "2026-03-01T01:05:00Z")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("manifest.json", '{"nodes": {', "not JSON"),
        ("manifest.json", "[" * 100_000, "nested"),
        ("manifest.json", {"metadata": metadata("catalog", 1)}, "dbt's manifest"),
        ("manifest.json", {"metadata": metadata("manifest", 6), "nodes": {}}, "v7"),
        ("catalog.json", "", "not JSON"),
        ("run_results.json", "[]", "run-results"),
    ],
    ids=range(6),
)
def test_a_broken_artifact_is_named_and_loses_nothing(steward, project, name, content, cause):
    project.manifest(RAW, STAGED)
    project.catalog(RAW, ["id", "cents"])
    steward.run("scan", "dbt", project.folder)
    project.write(f"target/{name}", content)
    report = steward.json("scan", "dbt", project.folder, status=1)
    assert name in report["problems"][0] and cause in report["problems"][0]
    assert (report["changed"], report["deleted"]) == (0, 0)


def test_numbers_that_json_lacks_are_passed_over(steward, project):
    limits = [float("inf"), float("-inf"), float("nan")]
    project.manifest(model("rates", description='Not "NaN", nor \\ Infinity\\', meta={"limits": limits, "owner": "fx"}))
    steward.run("scan", "dbt", project.folder)
    [task] = steward.json("list", "task")
    assert (task["attrs"]["description"], task["attrs"]["owner"]) == ('Not "NaN", nor \\ Infinity\\', "fx")


def test_an_absent_or_emptied_manifest_deletes_nothing(steward, project):
    assert "run 'dbt compile'" in steward.run("scan", "dbt", project.folder, status=1).stderr
    project.manifest(RAW, STAGED)
    steward.run("scan", "dbt", project.folder)
    project.manifest()
    assert steward.json("scan", "dbt", project.folder, status=1)["deleted"] == 0


@pytest.mark.parametrize(("version", "built"), [("1.3", 5), ("1.12", 0)])
def test_the_shared_projects_match_their_manifests(steward, shared_data, version, built):
    folder = shared_data / f"dbt/jaffle-shop-dbt-{version}"
    manifest = json.loads((folder / "manifest.json").read_text())
    nodes = manifest["nodes"] | manifest["sources"]
    steward.run("scan", "dbt", folder)

    def table(node):
        return re.sub('"', "", nodes[node].get("relation_name") or "postgres.public." + nodes[node]["name"])

    tasks = listed(steward, "task")
    assert set(tasks) == {node for node in nodes if node.startswith(("model.", "seed."))}
    for node, task in tasks.items():
        parents = manifest["parent_map"][node]
        assert set(names(task["inputs"])) == {table(each) for each in parents}
        assert names(task["outputs"]) == [table(node)]
        assert set(names(task["depends_on"])) == {each for each in parents if not each.startswith("source.")}
        assert "sql_errors" not in task["attrs"]
    assert set(listed(steward, "service")) == {*manifest["metrics"], *manifest.get("saved_queries", [])}
    assert len(runs(steward)) == built
    if version == "1.3":
        assert "postgres.public.raw_payments.amount" in upstream(steward, "postgres.public.orders.coupon_amount")
    else:
        assert "jaffle_shop.raw.raw_orders.subtotal" in upstream(
            steward, "jaffle_shop.main.customers.lifetime_spend_pretax"
        )
