"""The Celery application: on Redis if `REDIS_URL` is set, and otherwise on a folder."""

import ssl

from celery import Celery
from django.conf import settings

TAKE_JOBS = "take_jobs"  # the only task
BROKER_TIMEOUT_SECONDS = 2

app = Celery("diarize_web", fixups=[])
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,  # an upload must not wait for a broker that is down
    broker_connection_timeout=BROKER_TIMEOUT_SECONDS,
    broker_connection_max_retries=None,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
    worker_cancel_long_running_tasks_on_connection_loss=False,
)
if settings.REDIS_URL:
    app.conf.broker_url = settings.REDIS_URL
    if settings.REDIS_URL.startswith("rediss:"):  # kombu would accept any certificate
        app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
    app.conf.broker_transport_options = {
        "global_keyprefix": "diarize:",
        "socket_timeout": BROKER_TIMEOUT_SECONDS,
        "socket_connect_timeout": BROKER_TIMEOUT_SECONDS,
        "max_retries": 0,
        # A lost message does no harm, but an acknowledgement that fails stops the worker from ever taking another.
        "ack_emulation": False,
    }
else:
    folder = settings.DATA_DIR / "broker"
    folder.mkdir(exist_ok=True)
    app.conf.broker_url = "filesystem://localhost"  # kombu warns if there is no host
    app.conf.broker_transport = "diarize_web.folder_transport:Transport"
    app.conf.broker_transport_options = {"data_folder_in": folder, "data_folder_out": folder, "polling_interval": 0.1}
