"""The manual's commands work as they stand, in the example shop. Only ids and absolute paths are replaced."""

import gzip
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from commands import upsert
from engine_samples import ORDERS
from spark_events import Log, insert, scan

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```sh\n(.*?)^```", re.S | re.M)
PAGES = [
    page for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))] if BLOCK.search(page.read_text())
]
NEEDS_MORE = re.compile(
    r"://|kafka|--config steward.yaml|\bdbt\b| shop\.|-log |hdfs-audit|scan services|--patch|--descriptors"
    r"|sudo|scripts/|cpack"
)
# It waits for the daemon, as a person would, and ends it.
PRELUDE = """
set -eo pipefail
trap 'for job in $(jobs -p); do kill $job; done; wait' EXIT
wait_for_daemon() { until [ -S state/steward.sock ]; do kill -0 $!; sleep 0.05; done; }
dot() { cat; }
"""
FILES = {
    "orders.csv": ORDERS,
    "export.csv": "id;country;amount;day\n4;NO;10,00;31.03.2026\n",
    "orders-1.csv": ORDERS,
    "orders-1.csv.gz": ORDERS,
    "requests-1.csv.gz": "ts,country\n2026-03-01 10:00:00,NO\n",
    "events.jsonl.gz": '{"id": 1}\n',
    "etl/dwd/orders.sql": "INSERT INTO dwd.orders SELECT amount FROM ods.orders",
}


def check_options(program, line):
    for command in re.findall(r"steward ([a-z][^|&]*)", line):
        words = shlex.split(command)
        names = words[: 2 if words[0] == "scan" else 1]
        help_text = subprocess.run([program, *names, "--help"], check=True, capture_output=True, text=True).stdout
        assert {word for word in words if word.startswith("--")} <= set(re.findall(r"--[\w-]+", help_text)), line


def script_of(page, program):
    lines = []
    for line in "".join(BLOCK.findall(page.read_text())).splitlines():
        line = re.sub(r"\s+# .*", "", line).replace("build/steward", "steward")
        if NEEDS_MORE.search(line):
            check_options(program, line.rpartition("sudo -u steward")[2].replace("apt install", ""))
            continue
        lines.append(re.sub(r" /(srv|var)/", r" \1/", line).replace("serve &", "serve --listen :0 & wait_for_daemon"))
    return "\n".join(lines)


@pytest.fixture(scope="module")
def example(tmp_path_factory, make_steward):
    folder = tmp_path_factory.mktemp("manual")
    build = Path(make_steward(folder).command()[0]).parent
    subprocess.run([ROOT / "examples/shop/run", build, folder / "shop"], check=True, capture_output=True)
    for name, text in FILES.items():
        file = folder / "shop" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    subprocess.run([build / "shop_clicks", folder / "shop/srv/warehouse/web.db/visits", "2"], check=True)
    for logs in ("shop/var/log/spark", "shop/var/log/spark-events"):
        (folder / logs).mkdir(parents=True)
        log = Log("daily_revenue").run(insert("mart.revenue", scan("mart.sales"))).end()
        (folder / logs / "app-1").write_bytes(log.bytes())
    shutil.copytree(folder / "shop", folder / "saved")
    return folder


@pytest.fixture
def in_the_shop(steward, example):
    shutil.rmtree(example / "shop")
    subprocess.run(["cp", "-a", example / "saved", example / "shop"], check=True)
    steward.folder = example / "shop"
    steward.state, steward.config = steward.folder / "state", steward.folder / "steward.yaml"
    return steward


def run(script, steward, folder, **environment):
    path = f"{Path(steward.command()[0]).parent}:{os.environ['PATH']}"
    options = {"cwd": folder, "env": os.environ | {"PATH": path} | environment, "stdin": subprocess.DEVNULL}
    result = subprocess.run(["bash", "-xc", PRELUDE + script], capture_output=True, text=True, timeout=120, **options)
    assert result.returncode == 0, result.stderr[-1500:]
    return result.stdout


def prepared(script, steward):
    """Makes what the script takes for granted, and gives it with real ids."""
    if "3b6635a3ed82" in script:
        clicks = Path(steward.command()[0]).with_name("shop_clicks")
        subprocess.run([clicks, steward.folder / "landing/web.db/views", "30"], check=True)
        steward.run("scan", "warehouse", steward.folder / "landing")
        script = script.replace("3b6635a3ed82", steward.json("plan")[0]["id"])
    if "rejected show 3" in script:
        too_old = [upsert("run", name, "2020-01-01T00:00:00Z", attrs={"task": "old"}) for name in "abc"]
        steward.ingest(*too_old, status=1)
        steward.configure(steward.config.read_text() + "horizon: 20000d\n")
    if "steward ui" in script and "serve" not in script:
        steward.serve()
    if "3f9c01aa-1207" in script:
        script = script.replace("3f9c01aa-1207", steward.json("changes")["cursor"])
    return script.replace("3f9c01d2a7be", steward.json("findings")[0]["id"]) if "3f9c01d2a7be" in script else script


@pytest.mark.parametrize("page", [each for each in PAGES if each.stem != "getting-started"], ids=lambda page: page.stem)
def test_in_the_shop(in_the_shop, page):
    steward = in_the_shop
    script = prepared(script_of(page, steward.command()[0]), steward)
    run(script, steward, steward.folder, STEWARD_CONFIG=str(steward.config))


def test_getting_started(steward, tmp_path, free_port):
    script = script_of(ROOT / "docs/getting-started.md", steward.command()[0])
    script = script.replace("steward doctor", f"sed -i s/7420/{free_port()}/ steward.yaml; steward doctor")
    output = run(script, steward, tmp_path)
    assert re.search(r"\bsales\s.*P0", output)
    assert re.search(r"done\s+compact\s+ods.orders", output)
    assert "600" in output
