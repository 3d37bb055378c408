from django.urls import path

from essaygrader.operations import views

app_name = "operations"
urlpatterns = [
    path("healthz", views.healthz, name="healthz"),
    path("status/", views.status, name="status"),
    path("status/backup/", views.download_backup, name="backup"),
]
