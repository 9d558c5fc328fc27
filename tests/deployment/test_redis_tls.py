"""`rediss://`, against a Redis on loopback with a certificate of its own making."""

import os
import subprocess

import pytest

from tests.harness.installation import COMMAND
from tests.harness.services import free_port, program

CONNECT = """
from diarize_web.celery import app
from tests.harness.installation import wait_for
import socket
wait_for(lambda: socket.socket().connect_ex(("127.0.0.1", {port})) == 0, "Redis to start")
for tail in {tails!r}:
    try:
        app.connection_for_write(app.conf.broker_url + tail).connect()
        print("connected")
    except Exception as error:
        print("untrusted" if "CERTIFICATE_VERIFY_FAILED" in str(error) else error)
"""


def test_only_a_trusted_certificate_is_accepted(tmp_path):
    if not (program("redis-server") and program("openssl")):
        pytest.skip("needs redis-server and openssl")
    port = free_port()
    certify = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out ca.pem -subj /CN=test -addext"
    subprocess.run([program("openssl"), *certify.split(), "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, check=True)
    options = f"--bind 127.0.0.1 --port 0 --tls-port {port} --tls-cert-file ca.pem --tls-key-file key.pem"
    code = CONNECT.format(port=port, tails=["", f"?ssl_ca_certs={tmp_path}/ca.pem"])
    environment = os.environ | {"REDIS_URL": f"rediss://127.0.0.1:{port}/0"}
    with subprocess.Popen(
        [program("redis-server"), *options.split(), "--tls-auth-clients", "no"], cwd=tmp_path
    ) as redis:
        try:
            printed = subprocess.check_output(
                [*COMMAND, "shell", "--no-imports", "-c", code], env=environment, text=True
            )
        finally:
            redis.kill()
    assert printed.splitlines() == ["untrusted", "connected"]
