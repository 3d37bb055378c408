from django.apps import AppConfig


class MarkingConfig(AppConfig):
    name = "essaygrader.marking"

    def ready(self) -> None:
        from essaygrader.marking import allocation  # noqa: F401 (connects its receiver)
