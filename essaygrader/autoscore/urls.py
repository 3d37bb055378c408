from django.views.generic import TemplateView

PLACEHOLDER = TemplateView.as_view(template_name="base.html")
app_name = "autoscore"
urlpatterns = []
