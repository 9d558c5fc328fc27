from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "diarize_web.review"

    def ready(self) -> None:
        from diarize_web.review import blind, voices  # noqa: F401 (connects their signals)
