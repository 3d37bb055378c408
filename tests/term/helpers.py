from datetime import timedelta

from django.test import Client
from django.urls import reverse
from django.utils import timezone

from essaygrader.marking.marks import NewMark, confirm_marks
from essaygrader.marking.models import Assignment
from essaygrader.term.handing_in import hand_in, load_answer
from essaygrader.term.links import links_of
from essaygrader.term.models import Week


def in_hours(hours):
    return (timezone.now() + timedelta(hours=hours)).replace(second=0, microsecond=0)


def answer_of(prompt, student):
    prompt = type(prompt).objects.get(pk=prompt.pk)
    return load_answer(Week.of(prompt), student)[1]


def write(prompt, student, text):
    """Hand in from a page that has just been opened."""
    answer = answer_of(prompt, student)
    hand_in(prompt, student, text, answer.receipt if answer else "")


def mark(prompt, student, scores, **said):
    """As whoever was given the essay. `scores` is a dict, or one number for every axis."""
    seat = Assignment.objects.get(essay__prompt=prompt, essay__student=student)
    scores = scores if isinstance(scores, dict) else {axis.key: scores for axis in seat.essay.prompt.axes}
    confirm_marks(prompt, [NewMark(seat, scores, **said)], seat.rater)


class Phone:
    """A student's browser, which has followed their link."""

    def __init__(self, student):
        [self.link] = (each for each in links_of(student.exam) if each.pk == student.pk)
        self.client = Client(headers={"Accept-Language": "en"})
        self.client.post(reverse("student:enter"), {"code": self.link.token})

    def url(self, prompt=None):
        return reverse("student:week", args=[self.link.pk, prompt.pk]) if prompt else f"/s/{self.link.pk}/"

    def get(self, prompt=None):
        return self.client.get(self.url(prompt))

    def send(self, prompt, text, **fields):
        return self.client.post(self.url(prompt), {"text": text, **fields}, follow=True)
