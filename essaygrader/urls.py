from django.urls import include, path

urlpatterns = [
    path("", include("essaygrader.accounts.urls")),
    path("", include("essaygrader.exams.urls")),
    path("", include("essaygrader.exams.uploads.urls")),
    path("", include("essaygrader.marking.urls")),
    path("", include("essaygrader.autoscore.urls")),
    path("", include("essaygrader.results.urls")),
    path("", include("essaygrader.results.agreement.urls")),
    path("", include("essaygrader.operations.urls")),
    path("", include("essaygrader.home.urls")),
]
