from django.apps import AppConfig


class RunsConfig(AppConfig):
    name = "diarize_web.runs"

    def ready(self) -> None:
        from diarize_web.runs import scores  # noqa: F401 (connects their signals)
