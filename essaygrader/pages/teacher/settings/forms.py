from django import forms
from django.utils.translation import gettext_lazy as _

from essaygrader.exams.models import Exam


class SettingsForm(forms.ModelForm):
    dispute_gap = forms.IntegerField(
        label=_("Gap that calls a third reader"),
        help_text=_("Raters who differ by this much or more on any axis send the essay to a third reading."),
        min_value=1,
        max_value=100,
    )

    class Meta:
        model = Exam
        fields = ["title", "language", "id_name", "blind", "raters_per_essay", "dispute_gap"]
        help_texts = {
            "id_name": _("The heading in tables and exports. Left empty, it is “Student ID”."),
            "raters_per_essay": _("Marks that were already given stay, whichever you choose."),
        }


class UnlockForm(forms.Form):
    reason = forms.CharField(label=_("Reason for unlocking"), max_length=200)


class CopyForm(forms.Form):
    title = forms.CharField(label=_("Title of the copy"), max_length=200)
    with_roster = forms.BooleanField(label=_("Copy the list of students"), required=False)
    with_raters = forms.BooleanField(label=_("Copy the raters"), required=False, initial=True)


class DeleteForm(forms.Form):
    understood = forms.BooleanField(label=_("I understand that this cannot be undone."))
