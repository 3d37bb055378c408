from django.urls import include, path

app_name = "teacher"
urlpatterns = [
    path("", include("essaygrader.pages.teacher.prepare.urls")),
    path("", include("essaygrader.pages.teacher.papers.urls")),
    path("", include("essaygrader.pages.teacher.papers.scans.urls")),
    path("", include("essaygrader.pages.teacher.marking.urls")),
    path("", include("essaygrader.pages.teacher.results.urls")),
    path("", include("essaygrader.pages.teacher.returning.urls")),
    path("", include("essaygrader.pages.teacher.settings.urls")),
]
