from django.urls import path

from essaygrader.pages.student import entry, weeks

app_name = "student"
urlpatterns = [
    path("", entry.enter, name="enter"),
    path("<int:student_id>/", weeks.home, name="home"),
    path("<int:student_id>/<int:prompt_id>/", weeks.week, name="week"),
    path("<int:student_id>/<uuid:cut_token>.jpg", weeks.picture, name="picture"),
]
