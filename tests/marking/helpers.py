import json
from collections import defaultdict

from bs4 import BeautifulSoup
from django.urls import reverse

from essaygrader.marking.models import Assignment
from essaygrader.marking.trusted import load_trusted_outcomes
from essaygrader.marking.visible import load_outcomes


def url(name, *args):
    return reverse(name, args=[getattr(arg, "pk", arg) for arg in args])


def outcome_of(essay, viewer=None):
    essay.refresh_from_db()
    prompts, only = [essay.prompt], [essay.pk]
    return (load_outcomes(prompts, viewer, only) if viewer else load_trusted_outcomes(prompts, only))[0]


def seat(essay, rater):
    return Assignment.objects.get(essay=essay, rater=rater)


def by_axis(essay, *scores):
    return dict(zip((axis.key for axis in essay.prompt.axes), scores, strict=False))


def save(client, assignment, scores, intent="confirm", **fields):
    """What the screen sends for this assignment, as it was when it was loaded."""
    sent = {
        "intent": intent,
        "scores": json.dumps(scores),
        "revision": assignment.revision,
        "essay_revision": assignment.essay.revision,
    }
    return client.post(url("rater:save", assignment.token), sent | fields)


def as_posted(form):
    """What a browser would send for a form that was left as it came."""
    return {field.html_name: field.value() for field in form if field.value() is not None}


def consent(client, question):
    """Agree to what a change's preview says, as a browser would."""
    form = BeautifulSoup(question.content, "lxml").select_one("#consent")
    fields = defaultdict(list, consent=[form.select_one("[name=consent]")["value"]])
    for each in form.select("input[type=hidden]"):
        fields[each["name"]].append(each.get("value", ""))
    return client.post(question.request["PATH_INFO"], fields)
