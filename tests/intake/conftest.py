from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

SAMPLES = Path(__file__).parent / "samples"


class PreviewPage:
    """The preview, sent back as a browser would send its form."""

    def __init__(self, client, response):
        self.client, self.url = client, response.wsgi_request.get_full_path()
        self.show(response)

    def show(self, response):
        self.response, self.soup = response, BeautifulSoup(response.content, "lxml")
        self.text = self.soup.main.get_text(" ", strip=True)
        return self

    @property
    def figures(self):
        return {term.text: int(term.find_next("dd").text) for term in self.soup.select("#preview dt")}

    def selects(self, prefix):
        return [each["name"] for each in self.soup.select(f"#preview select[name^='{prefix}']")]

    def chosen(self, prefix):
        return [self.fields()[name] for name in self.selects(prefix)]

    def fields(self):
        fields = {each["name"]: each.get("value", "") for each in self.soup.select("#preview input[type=hidden]")}
        for select in self.soup.select("#preview select"):
            fields[select["name"]] = (select.find(selected=True) or select.option)["value"]
        return fields

    @property
    def questions(self):
        return [each.text for each in self.soup.select("#preview .notice:is(.warning, .error) p")]

    def answer(self, prefix, value):
        return self.change(dict.fromkeys(self.selects(prefix), value))

    def change(self, changes):
        return self.show(self.client.post(self.url, self.fields() | changes, follow=True))

    def confirm(self, tick=False):
        ticks = [box["value"] for box in self.soup.select("[name=accept]")] if tick else []
        return self.change({"import": "", "accept": ticks})


@pytest.fixture
def upload(exam, teacher, client_of):
    client = client_of(teacher)

    def send(content, name="class.csv", **query):
        file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
        url = reverse("teacher:upload", args=[exam.pk], query=query)
        return PreviewPage(client, client.post(url, {"files": file}, follow=True))

    return send


@pytest.fixture
def sample(upload):
    return lambda name, **query: upload((SAMPLES / name).read_bytes(), name, **query)
