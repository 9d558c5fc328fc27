from importlib import import_module

from django.apps import AppConfig


class RecordingsConfig(AppConfig):
    name = "diarize_web.recordings"

    def ready(self) -> None:
        for listener in ("deletion", "touching"):
            import_module(f"{self.name}.{listener}")
