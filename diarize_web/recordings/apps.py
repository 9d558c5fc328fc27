from django.apps import AppConfig


class RecordingsConfig(AppConfig):
    name = "diarize_web.recordings"

    def ready(self) -> None:
        from diarize_web.recordings import deletion, touching  # noqa: F401 (connects their signals)
