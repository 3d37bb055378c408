from django.apps import AppConfig


class ExamsConfig(AppConfig):
    name = "essaygrader.exams"

    def ready(self) -> None:
        from essaygrader.exams.uploads import models  # noqa: F401 (registers them)
