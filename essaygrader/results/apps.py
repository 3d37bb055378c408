from django.apps import AppConfig


class ResultsConfig(AppConfig):
    name = "essaygrader.results"

    def ready(self) -> None:
        from essaygrader.results.agreement import second_reading  # noqa: F401 (connects its receiver)
