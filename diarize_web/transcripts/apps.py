from django.apps import AppConfig


class TranscriptsConfig(AppConfig):
    name = "diarize_web.transcripts"

    def ready(self) -> None:
        from diarize_web.transcripts import approval, files, indexing, signals  # noqa: F401 (connects their signals)
