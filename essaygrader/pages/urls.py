from django.urls import include, path

handler500 = "essaygrader.pages.faults.server_error"

urlpatterns = [
    path("", include("essaygrader.pages.rater.urls")),  # Patterns are tried in order, and these are asked for most.
    path("", include("essaygrader.pages.everyone.urls")),
    path("", include("essaygrader.pages.teacher.urls")),
    path("s/", include("essaygrader.pages.student.urls")),
    path("", include("essaygrader.pages.admin.urls")),
]
