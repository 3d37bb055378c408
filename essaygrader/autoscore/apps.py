from django.apps import AppConfig


class AutoscoreConfig(AppConfig):
    name = "essaygrader.autoscore"

    def ready(self) -> None:
        from essaygrader.autoscore import receivers  # noqa: F401 (connects them)
