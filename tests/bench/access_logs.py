"""Times `steward scan hdfs-audit` on a generated log, beside awk counting the same reads."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

STEWARD = os.environ.get("STEWARD", "build/steward")
LINES = 2_000_000 // int(os.environ.get("BENCH_SHRINK", "1"))
TABLES = 500
AWK = r"""$1 ~ /allowed=true/ && $4 == "cmd=open" { sub("/dt=.*", "", $5); seen[substr($1, 1, 13) $2 $5] = 1 }
END { for (each in seen) count++; print count }"""


def write_log(path: Path) -> None:
    with path.open("w") as log:
        for number in range(LINES):
            second = number * 86_400 // LINES
            log.write(
                f"2026-03-01 {second // 3600:02}:{second // 60 % 60:02}:{second % 60:02},000 INFO FSNamesystem.audit: "
                f"allowed=true\tugi=user{number % 3} (auth:SIMPLE)\tip=/192.0.2.1\tcmd=open\t"
                f"src=/lake/t{number % TABLES}/dt={number % 31}/part-{number}.parquet\tdst=null\tperm=null\tproto=rpc\n"
            )


def measure(name: str, command: list[str]) -> str:
    start = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{name} failed"
    cpu = usage.ru_utime + usage.ru_stime
    print(f"{name}: {time.monotonic() - start:.2f} s, {cpu:.2f} s of CPU, {usage.ru_maxrss // 1024} MB")
    return output


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "hdfs-audit.log"
        write_log(log)
        scan = [STEWARD, "scan", "hdfs-audit", str(log), "--state", f"{folder}/state", "--json"]
        accesses = json.loads(measure("steward", scan))["found"]["access"]
        assert json.loads(measure("steward again", scan))["changed"] == 0
        assert int(measure("awk", ["awk", "-F\t", AWK, str(log)])) == accesses
        print(f"{LINES} reads in {log.stat().st_size // 10**6} MB gave {accesses} accesses")


if __name__ == "__main__":
    main()
