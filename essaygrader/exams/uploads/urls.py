from django.urls import path
from django.views.generic import TemplateView

PLACEHOLDER = TemplateView.as_view(template_name="base.html")
app_name = "uploads"
urlpatterns = [
    path("exams/<int:exam_id>/upload/", PLACEHOLDER, name="essays"),
]
