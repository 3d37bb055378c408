from django.urls import path

from essaygrader.autoscore import views

app_name = "autoscore"
urlpatterns = [
    path("prompts/<int:prompt_id>/scoring/", views.status, name="status"),
    path("prompts/<int:prompt_id>/trial/", views.trial, name="trial"),
    path("prompts/<int:prompt_id>/trial/new/", views.start_trial, name="start_trial"),
]
