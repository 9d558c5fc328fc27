"""docker-compose.yml without a container engine: its own commands, environments and health checks, as processes.

Only places are changed: volumes become folders, and hosts and ports become free ones on loopback.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from graphlib import TopologicalSorter
from pathlib import Path

import psycopg
import pytest
import redis

from tests.deployment.person import Person, first_link
from tests.fixtures.people import PASSWORD
from tests.harness import services
from tests.harness.installation import ROOT, wait_for

DOCKERFILE = (ROOT / "Dockerfile").read_text()
IMAGE_ENVIRONMENT = dict(pair.split("=") for pair in re.search(r"^ENV (.*)", DOCKERFILE, re.MULTILINE)[1].split())
WORKERS = 2


@pytest.fixture(scope="module")
def compose(program, tmp_path_factory):
    """The services, as Compose itself reads them beside a .env file."""
    folder = tmp_path_factory.mktemp("project")
    shutil.copy(ROOT / "docker-compose.yml", folder)
    (folder / ".env").write_text("DIARIZE_MAX_RECORDING_GB=3\n")
    command = [program("docker-compose"), "config", "--format=json"]
    return json.loads(subprocess.check_output(command, cwd=folder, env={"HOME": str(folder)}))["services"]


class Stack:
    def __init__(self, compose, folder, start):
        self.ports = {port: services.free_port() for port in ("8000", "5432", "6379")}
        places = {"/data": f"{folder}/data", "/secrets": f"{folder}/secrets", "0.0.0.0": "127.0.0.1", "$$": "$"}
        places |= {"@postgres:": "@127.0.0.1:", "//redis:": "//127.0.0.1:"} | self.ports
        moved = re.sub(
            "|".join(map(re.escape, places)),
            lambda found: str(places[found[0]]),
            json.dumps([compose, IMAGE_ENVIRONMENT]),
        )
        self.services, self._image_environment = json.loads(moved)
        self.folder, self._start, self.processes = folder, start, {}
        self.url = f"http://127.0.0.1:{self.ports['8000']}"
        (folder / "secrets").mkdir()

    def environment(self, name):
        """Nothing is inherited, as in a container."""
        folders = [Path(sys.executable).parent, Path(services.program("initdb")).parent, os.environ["PATH"]]
        image = self._image_environment if "build" in self.services[name] else {}
        base = {"PATH": os.pathsep.join(map(str, folders)), "HOME": str(self.folder), "HF_HUB_OFFLINE": "1"}
        return base | image | self.services[name].get("environment", {})

    def is_healthy(self, name):
        kind, *test = self.services[name]["healthcheck"]["test"]
        shell = kind == "CMD-SHELL"
        return subprocess.run(test, shell=shell, env=self.environment(name), capture_output=True).returncode == 0

    def up(self, postgres_folder):
        order = TopologicalSorter({name: service.get("depends_on", ()) for name, service in self.services.items()})
        for name in order.static_order():
            options = {"env": self.environment(name), "cwd": self.folder}
            if name == "postgres":
                options = self._initialise_postgres(postgres_folder)
            for _ in range(WORKERS if name == "worker" else 1):
                self.processes[name] = self._start(self.services[name]["command"], **options)
            self._wait_for(name)

    def _wait_for(self, name):
        process = self.processes[name]
        if "healthcheck" in self.services[name]:
            wait_for(lambda: process.poll() is not None or self.is_healthy(name), f"{name} to be healthy", every=1)
            assert process.poll() is None, process.log.read_text()
        else:
            assert process.wait() == 0, process.log.read_text()

    def _initialise_postgres(self, folder):
        """What the official image's entry point does with the service's environment."""
        environment = self.environment("postgres") | {"PGDATA": f"{folder}/data"}
        options = {"env": environment, "cwd": folder, "user": "nobody" if os.geteuid() == 0 else None}
        shutil.copyfile(environment["POSTGRES_PASSWORD_FILE"], folder / "password")
        if options["user"]:
            shutil.chown(folder, options["user"])
        initdb = ["initdb", "-U", environment["POSTGRES_USER"], "--pwfile=password", "-A", "scram-sha-256", "--no-sync"]
        subprocess.run([*initdb, "--encoding=UTF8"], check=True, **options)
        create = f"CREATE DATABASE {environment['POSTGRES_DB']}"
        subprocess.run(["postgres", "--single", "-F", "postgres"], input=create, text=True, check=True, **options)
        address = f"listen_addresses='127.0.0.1'\nport={self.ports['5432']}\nunix_socket_directories=''\n"
        (folder / "data/postgresql.auto.conf").write_text(address)
        return options


@pytest.fixture(scope="module")
def postgres_folder():
    """Not under pytest's folder, which the user that PostgreSQL runs as may not enter."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@pytest.fixture(scope="module")
def stack(postgres_folder, compose, program, start, tmp_path_factory):
    program("initdb"), program("redis-server")
    stack = Stack(compose, tmp_path_factory.mktemp("volumes"), start)
    stack.up(postgres_folder)
    return stack


def test_only_the_web_port_is_published_and_workers_can_be_scaled(compose):
    published = [(name, port["host_ip"], port["target"]) for name in compose for port in compose[name].get("ports", ())]
    assert published == [("web", "127.0.0.1", 8000)]
    assert "container_name" not in compose["worker"]


def test_every_lasting_service_is_checked_and_restarted_and_its_data_is_in_a_volume(compose):
    lasting = {name for name, service in compose.items() if service.get("restart") and "healthcheck" in service}
    assert lasting == {"web", "worker", "postgres", "redis"}
    volumes = {name: {mount["target"]: mount["source"] for mount in compose[name]["volumes"]} for name in compose}
    assert volumes["web"] == volumes["worker"] == {IMAGE_ENVIRONMENT["DIARIZE_DATA"]: "data", "/secrets": "secrets"}
    assert volumes["postgres"]["/var/lib/postgresql/data"] == "postgres"


def test_the_image_runs_as_the_user_who_owns_the_secrets(compose):
    assert re.findall(r"^USER (.*)", DOCKERFILE, re.MULTILINE) == [compose["redis"]["user"]] == ["10001"]


def test_the_services_want_their_generated_passwords(stack):
    passwords = {path.name: path.read_text() for path in (stack.folder / "secrets").iterdir()}
    assert len(set(passwords.values())) == 2
    with pytest.raises(psycopg.OperationalError, match="password"):
        psycopg.connect(stack.environment("web")["DATABASE_URL"])
    with pytest.raises(redis.AuthenticationError):
        redis.Redis.from_url(stack.environment("web")["REDIS_URL"]).ping()

    subprocess.run(stack.services["secrets"]["command"], env=stack.environment("secrets"), check=True)
    assert {path.name: path.read_text() for path in (stack.folder / "secrets").iterdir()} == passwords


@pytest.fixture(scope="module")
def ann(stack):
    """The administrator, by the link in the log."""
    ann = Person(stack.url)
    ann.send_form(
        ann.get(first_link(stack.processes["web"].log.read_text())), "Create", username="ann", password=PASSWORD
    )
    return ann


def test_two_workers_are_up_and_an_upload_gets_its_labels(stack, ann, duet):
    assert ann.call("OPTIONS", "uploads").headers["Tus-Max-Size"] == str(3 << 30)  # from .env
    wait_for(lambda: ann.get("/status/").text.count("Idle") == WORKERS, "the workers", every=1)
    assert ann.get("/status/").text.count(">Working<") == 3

    files = {"file": (duet.name, duet.read_bytes())}
    recording = ann.call("POST", "recordings", files=files, data={"methods": "edsc"}).json()
    labels = wait_for(lambda: ann.call("GET", f"recordings/{recording['id']}/labels.rttm"), "the labels", every=1)
    assert len(labels.text.splitlines()) == 4
    assert ann.get("/healthz").json() == {"database": True, "worker": True}
    assert not list(stack.folder.glob("data/*.sqlite3"))


def test_the_web_servers_check_goes_through_no_proxy(stack):
    _, *check = stack.services["web"]["healthcheck"]["test"]
    proxy = {"HTTP_PROXY": f"http://127.0.0.1:{services.free_port()}"}
    assert subprocess.run(check, env=stack.environment("web") | proxy).returncode == 0


def test_a_frozen_database_is_reported(stack):
    stack.processes["postgres"].send_signal(signal.SIGSTOP)
    try:
        assert Person(stack.url).get("/healthz").status_code == 503
    finally:
        stack.processes["postgres"].send_signal(signal.SIGCONT)


def test_as_the_services_stop_the_checks_say_so(stack, ann):
    stack.processes["redis"].terminate()
    stack.processes["redis"].wait()
    page = ann.get("/status/").text
    assert "Redis cannot be used" in page
    assert (stack.folder / "secrets/redis").read_text() not in page
    assert (stack.is_healthy("redis"), stack.is_healthy("web")) == (False, True)

    stack.processes["postgres"].send_signal(signal.SIGINT)  # the image's stop signal
    stack.processes["postgres"].wait()
    assert Person(stack.url).get("/healthz").status_code == 503
    assert not stack.is_healthy("web")
    assert not stack.is_healthy("postgres")
