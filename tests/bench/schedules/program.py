"""The built program, with a state of its own."""

import json
import os
import resource
import subprocess
import tempfile
import time


class Steward:
    def __init__(self, commands):
        self.folder = tempfile.TemporaryDirectory()
        self.json("ingest", "-", text="".join(json.dumps(command) + "\n" for command in commands))

    def json(self, *arguments, text=None):
        """Leaves what it took in `seconds` and `cpu_seconds`."""
        command = [os.environ["STEWARD"], *arguments, "--json", "--state", self.folder.name]
        before, began = children_cpu_seconds(), time.monotonic()
        output = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout
        self.seconds, self.cpu_seconds = time.monotonic() - began, children_cpu_seconds() - before
        return json.loads(output)


def children_cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
