from django.urls import path

from essaygrader.pages.rater import joining, key_points, scans, screen, third_readings

app_name = "rater"
urlpatterns = [
    path("papers/<uuid:cut_token>.jpg", scans.answer, name="scan"),
    path("join/<str:token>/", joining.join, name="join"),
    path("prompts/<int:prompt_id>/mark/", screen.start, name="start"),
    path("prompts/<int:prompt_id>/my-marking/", screen.pile, name="pile"),
    path("prompts/<int:prompt_id>/key-points/", key_points.key_points, name="key_points"),
    path("prompts/<int:prompt_id>/phrases/", screen.phrases, name="phrases"),
    path("mark/<uuid:token>/", screen.mark, name="mark"),
    path("mark/<uuid:token>/save/", screen.save, name="save"),
    path("exams/<int:exam_id>/third-readings/", third_readings.disputes, name="disputes"),
    path("third-reading/<uuid:token>/", third_readings.as_third_reader, name="third_reading"),
    path("essays/<int:essay_id>/decide/", third_readings.as_teacher, name="decide"),
]
