"""Real dbt builds a project on DuckDB, and steward reads what it leaves."""

import json
import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import duckdb
import pytest

PROGRAMS = Path(sys.executable).parent
FILES = {
    "dbt_project.yml": "name: shop\nprofile: shop\nflags: {send_anonymous_usage_stats: false, version_check: false}\n",
    "profiles.yml": "shop: {target: dev, outputs: {dev: {type: duckdb, path: shop.duckdb}}}\n",
    "seeds/rates.csv": "currency,rate\nEUR,1\nUSD,2\n",
    "models/paid.sql": "{{ config(materialized='ephemeral') }} select * from {{ source('raw', 'orders') }} where paid",
    "models/sales.sql": """{{ config(materialized='incremental', tags=['daily'], meta={'owner': 'trade'}) }}
        select id, cents * rate as amount from {{ ref('paid') }} p join {{ ref('rates') }} r on p.unit = r.currency""",
    "models/totals_v1.sql": "select sum(amount) as total from {{ ref('sales') }}",
    "models/totals_v2.sql": "select count(id) as orders, sum(amount) as total from {{ ref('sales') }}",
    "models/report.sql": "select * from {{ ref('totals') }}",
    "models/off.sql": "{{ config(enabled=false) }} select 1",
    "snapshots/history.sql": """{% snapshot history %}
        {{ config(unique_key='id', strategy='check', check_cols='all') }} select * from {{ ref('sales') }}
        {% endsnapshot %}""",
    "models/schema.yml": """
        sources: [{name: raw, tables: [{name: orders, identifier: orders_2026}]}]
        models:
          - {name: sales, columns: [{name: amount, description: In euros, data_tests: [not_null]}]}
          - {name: totals, latest_version: 2, versions: [{v: 1}, {v: 2}]}
        exposures: [{name: board, type: dashboard, owner: {name: finance}, depends_on: ["ref('report')"]}]
        """,
}
TASKS = {
    "seed.shop.rates",
    "snapshot.shop.history",
    *(f"model.shop.{name}" for name in ("sales", "totals.v1", "totals.v2", "report")),
}
# dbt-ol also reports the command, each statement and its staging table, tests and ephemeral models.
DBT_OL_EXTRAS = re.compile(r"^dbt-run-|\.sql\.\d+$|__dbt_tmp$|not_null|\.test$|\.paid$")


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "shop"
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text))
    with duckdb.connect(folder / "shop.duckdb") as database:
        database.sql("CREATE SCHEMA raw")
        database.sql("CREATE TABLE raw.orders_2026 AS SELECT 1 AS id, 5 AS cents, 'EUR' AS unit, true AS paid")
    return folder


def dbt(project, *arguments, program="dbt", status=0):
    transport = {"type": "file", "log_file_path": str(project / "events.jsonl"), "append": True}
    environment = {
        "PATH": f"{PROGRAMS}:{os.environ['PATH']}",
        "HOME": str(project),
        "DO_NOT_TRACK": "1",
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
        "OPENLINEAGE__TRANSPORT": json.dumps(transport),
    }
    command = [PROGRAMS / program, *arguments, "--profiles-dir", project]
    result = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True, timeout=600)
    assert result.returncode == status, result.stdout + result.stderr


def listed(steward, kind):
    return {each["name"]: each for each in steward.json("list", kind)}


def upstream(steward, name):
    return {each["name"] for each in steward.json("lineage", name, "--upstream")["nodes"]}


def runs(steward):
    commands = [json.loads(line) for line in steward.export().splitlines()]
    return sorted((each["attrs"]["task"], each["attrs"]["state"]) for each in commands if each["type"] == "run")


def schemas(steward):
    tables = listed(steward, "table").items()
    return {name: [each["name"] for each in table["attrs"].get("columns", [])] for name, table in tables}


def test_a_project_through_its_commands(steward, project):
    # Only here, since dbt-ol cannot follow the log of a model with such a number.
    (project / "seeds/schema.yml").write_text("seeds: [{name: rates, config: {meta: {most: .inf}}}]")
    dbt(project, "build")
    assert '"most": Infinity' in (project / "target/manifest.json").read_text()
    steward.run("scan", "dbt", project)
    assert set(listed(steward, "task")) == TASKS
    assert runs(steward) == sorted((task, "success") for task in TASKS)
    assert {"shop.raw.orders_2026.cents", "shop.main.rates.rate"} <= upstream(steward, "shop.main.report.total")
    assert "shop.main.totals_v2" in upstream(steward, "exposure.shop.board")
    assert "shop.main.totals_v1" not in upstream(steward, "exposure.shop.board")
    assert listed(steward, "table")["shop.main.sales"]["attrs"]["owner"] == "trade"
    with duckdb.connect(project / "shop.duckdb") as database:
        real = {name: database.table(name).columns for name in schemas(steward)}
    assert schemas(steward) == {**real, "shop.raw.orders_2026": []}

    dbt(project, "test")
    assert steward.json("scan", "dbt", project)["changed"] == 0
    newcomer = steward.another()
    newcomer.run("scan", "dbt", project)
    assert "shop.raw.orders_2026.cents" in upstream(newcomer, "shop.main.report.total")

    dbt(project, "docs", "generate")
    steward.run("scan", "dbt", project)
    assert schemas(steward) == real
    assert len(runs(steward)) == len(TASKS)

    (project / "models/totals_v2.sql").write_text("select absent from {{ ref('sales') }}")
    (project / "snapshots/history.sql").unlink()
    dbt(project, "run", "--select", "totals.v2+", status=1)
    steward.run("scan", "dbt", project)
    assert ("model.shop.totals.v2", "failed") in runs(steward)
    assert len(runs(steward)) == len(TASKS) + 1
    assert set(listed(steward, "task")) == TASKS - {"snapshot.shop.history"}


@pytest.mark.parametrize("mode", [("build",), ("--consume-structured-logs", "build")])
def test_openlineage_names_the_same_tasks_and_tables(steward, project, mode):
    dbt(project, *mode, program="dbt-ol")
    steward.run("ingest", project / "events.jsonl")
    steward.run("scan", "dbt", project, "--table-namespace", "duckdb://shop.duckdb")
    alone = steward.another()
    alone.run("scan", "dbt", project)

    def names(state, kind):
        return sorted(each["name"] for each in state.json("list", kind) if not DBT_OL_EXTRAS.search(each["name"]))

    assert names(steward, "task") == sorted(TASKS)
    assert names(steward, "table") == names(alone, "table")
    assert listed(steward, "task")["model.shop.sales"]["attrs"]["processing"] == "batch"  # Only dbt-ol says so.

    def builds(state):
        found = (each for each in state.json("list", "run") if not DBT_OL_EXTRAS.search(each["attrs"]["task"]))
        return sorted((each["name"], each["attrs"]["state"]) for each in found)

    assert builds(steward) == builds(alone)
    assert len(builds(steward)) == len(TASKS)

    (project / "models/report.sql").write_text("select absent from {{ ref('totals') }}")
    dbt(project, *mode, "--select", "report", program="dbt-ol", status=1)
    steward.run("scan", "dbt", project, "--table-namespace", "duckdb://shop.duckdb")
    steward.run("ingest", project / "events.jsonl")
    alone.run("scan", "dbt", project)
    assert builds(steward) == builds(alone)
    assert sorted(state for _, state in builds(steward)) == ["failed", *["success"] * len(TASKS)]
