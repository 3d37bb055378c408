from django.urls import path
from django.views.generic import TemplateView

PLACEHOLDER = TemplateView.as_view(template_name="base.html")
app_name = "operations"
urlpatterns = [
    path("status/", PLACEHOLDER, name="status"),
]
