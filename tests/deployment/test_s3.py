"""Files in SeaweedFS's S3, with a worker that shares only the database, Redis and the bucket with the web server."""

import io
import json
import re
import subprocess
from contextlib import suppress

import boto3
import pytest
import requests
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.management import call_command
from s3transfer.exceptions import RetriesExceededError
from tusclient.client import TusClient

from diarize_web.recordings.storage import is_outage
from tests.harness import services
from tests.harness.installation import COMMAND, Installation, wait_for

KEY, SECRET = "diarize", "only-for-tests"


@pytest.fixture(scope="module")
def s3(program, start, tmp_path_factory):
    weed, folder = program("weed"), tmp_path_factory.mktemp("seaweedfs")
    identity = {"name": KEY, "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    parts = ("master", "volume", "filer", "s3")
    ports = {f"{part}.port{kind}": services.free_port() for part in parts for kind in ("", ".grpc")}
    options = "-ip=127.0.0.1 -dir=. -s3 -s3.config=s3.json -s3.port.iceberg=0 -master.telemetry=false -volume.max=100"
    sockets = "-filer.localSocket=filer.sock -s3.localSocket=s3.sock"
    numbers = [f"-{name}={port}" for name, port in ports.items()]
    server = start([weed, "server", *options.split(), *sockets.split(), *numbers], cwd=folder)
    endpoint, at_once = f"http://127.0.0.1:{ports['s3.port']}", Config(retries={"total_max_attempts": 1})
    s3 = boto3.Session(KEY, SECRET, region_name="us-east-1").resource("s3", endpoint_url=endpoint, config=at_once)

    def stores():
        with suppress(BotoCoreError, ClientError):
            s3.Bucket("trial").create()
        with suppress(BotoCoreError, ClientError):
            return s3.Bucket("trial").put_object(Key="trial", Body=bytes(10_000))

    wait_for(stores, "SeaweedFS to start", every=0.5)
    yield s3
    server.kill()  # it would linger for half a minute


def settings_for(bucket):
    return {
        "DIARIZE_S3_BUCKET": bucket.name,
        "DIARIZE_S3_ENDPOINT": bucket.meta.client.meta.endpoint_url,
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_EC2_METADATA_DISABLED": "true",
    }


def contents(bucket):
    return {stored.key: stored.get()["Body"].read() for stored in bucket.objects.all()}


@pytest.fixture(scope="module")
def bucket(s3):
    return s3.create_bucket(Bucket="recordings")


@pytest.fixture(scope="module")
def site(program, bucket, start, tmp_path_factory):
    program("pg_ctl"), program("redis-server")
    data, elsewhere = tmp_path_factory.mktemp("web"), tmp_path_factory.mktemp("worker")
    with (
        services.postgresql() as database,
        services.Redis() as redis,
        Installation(data, "--workers=0", DATABASE_URL=database, REDIS_URL=redis.url, **settings_for(bucket)) as server,
    ):
        worker = start([*COMMAND, "worker"], env=server.environment | {"DIARIZE_DATA": str(elsewhere)})
        yield server
        worker.terminate()
        worker.wait()
    assert not (data / "files").exists()
    assert not (elsewhere / "files").exists()


@pytest.fixture(scope="module")
def ann(site):
    return site.client("ann")


@pytest.fixture
def project_id(ann, bucket):
    project_id = ann.post("/projects", {"name": "Interviews"})["id"]
    yield project_id
    assert ann.call("DELETE", f"/projects/{project_id}").status_code == 204
    assert contents(bucket) == {}


@pytest.fixture
def recording(ann, project_id, duet):
    recording = ann.upload(duet, methods="edsc", project=project_id)
    assert [run["state"] for run in ann.ended_runs(recording)] == ["finished"]
    return recording


def test_the_worker_labels_what_the_web_server_stored(ann, recording, bucket, duet):
    assert len(ann.call("GET", f"/recordings/{recording}/labels.rttm").text.splitlines()) == 4
    stored = {key.rpartition("-")[2]: content for key, content in contents(bucket).items()}
    assert stored.keys() == {"original", "playback.m4a", "peaks"}
    assert stored["original"] == duet.read_bytes()
    assert ann.call("GET", f"/recordings/{recording}/peaks").content == stored["peaks"]

    audio = f"{ann.installation.url}/api/v1/recordings/{recording}/audio"
    part = requests.get(audio, headers={"Authorization": f"Bearer {ann.token}", "Range": "bytes=1000-1999"})
    assert (part.status_code, part.content) == (206, stored["playback.m4a"][1000:2000])
    assert part.headers["Content-Range"] == f"bytes 1000-1999/{len(stored['playback.m4a'])}"


def test_a_large_upload_in_pieces_comes_back_whole(site, ann, project_id, duet):
    sound = duet.read_bytes() + bytes(8 << 20)  # two parts for S3, and more than a worker keeps in memory
    tus = TusClient(f"{site.url}/api/v1/uploads", {"Authorization": f"Bearer {ann.token}"})
    uploader = tus.uploader(file_stream=io.BytesIO(sound), chunk_size=8 << 20)
    uploader.upload()
    fields = {"upload": uploader.url.split("/")[-1], "methods": "edsc", "project": project_id}
    recording = ann.call("POST", "/recordings", data=fields).json()["id"]
    assert [run["state"] for run in ann.ended_runs(recording)] == ["finished"]
    download = ann.call("GET", f"/recordings/{recording}/files/1")
    assert (download.content == sound, download.headers["Content-Length"]) == (True, str(len(sound)))
    assert not list(site.data.glob("uploads/*"))


@pytest.mark.parametrize("what", ["", "/audio"])
def test_deleting_empties_the_bucket(ann, recording, bucket, what):
    assert ann.call("DELETE", f"/recordings/{recording}{what}").status_code == 204
    assert contents(bucket) == {}


def test_a_backup_moves_from_postgresql_and_one_bucket_to_sqlite_and_another(site, recording, s3, bucket, tmp_path):
    site.command("backup", str(tmp_path / "backup.zip"))
    other = s3.create_bucket(Bucket="restored")
    restored = Installation(tmp_path / "data", **settings_for(other))
    assert "Recordings: 1." in restored.command("restore", str(tmp_path / "backup.zip"))
    assert contents(other) == contents(bucket) != {}


def test_a_download_that_keeps_breaking_off_is_an_outage():
    assert is_outage(RetriesExceededError(ConnectionResetError()))


def test_a_restore_without_access_to_the_bucket_says_so(transactional_db, upload, bucket, tmp_path, capfd):
    upload()
    call_command("backup", tmp_path / "backup.zip")
    mistyped = Installation(tmp_path / "data", **settings_for(bucket) | {"AWS_SECRET_ACCESS_KEY": "mistyped"})
    with pytest.raises(subprocess.CalledProcessError):
        mistyped.command("restore", str(tmp_path / "backup.zip"))
    assert re.fullmatch("CommandError: Nothing was restored.*Forbidden\n", capfd.readouterr().err)
