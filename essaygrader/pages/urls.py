from django.urls import include, path

urlpatterns = [
    path("", include("essaygrader.pages.everyone.urls")),
    path("", include("essaygrader.pages.teacher.urls")),
    path("", include("essaygrader.pages.rater.urls")),
    path("", include("essaygrader.pages.admin.urls")),
]
