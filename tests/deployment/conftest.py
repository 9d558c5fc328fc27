import subprocess
from contextlib import ExitStack

import pytest

from tests.harness import services
from tests.harness.installation import PATIENCE_SECONDS


@pytest.fixture(scope="session")
def program():
    """`program(name)` is where it is installed. Without it, the test is skipped."""
    return lambda name: services.program(name) or pytest.skip(f"needs {name} on the PATH")


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    """`start(command)` is a process that lasts as long as the module's tests. Its output goes to `.log`, a path."""
    logs = tmp_path_factory.mktemp("logs")

    def stop(process):
        process.terminate()
        try:
            process.wait(PATIENCE_SECONDS)
        finally:
            process.kill()

    def start_process(command, **options):
        path = logs / f"{len(list(logs.iterdir()))}.log"
        with path.open("w") as log:
            process = subprocess.Popen(command, stdout=log, stderr=log, **options)
        process.log = path
        running.callback(stop, process)
        return process

    with ExitStack() as running:
        yield start_process
