"""The text of the HTML in which an LMS keeps what a student typed."""

import re

from lxml import etree, html

from essaygrader.formats.errors import picture
from essaygrader.formats.typography import Raised, joined

BLOCKS = ("p", "div", "li", "tr", "td", "th", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre")
UNSEEN = ("head", "script", "style", "rt", "rp", "del", "s", "strike")
# Canvas heads the page with its title, which names the student. Raters must not see that.
CANVAS_HEADING = (
    "body/*[1][self::h1][normalize-space() = normalize-space(//title)"
    " or starts-with(following-sibling::div[1]/@style, 'width: 600px')]"
)
UNSEEN_STYLE = re.compile(r"line-through|display: *none")


def html_text(markup: str) -> str:
    root = html.document_fromstring(f"<html>{markup}".encode(), html.HTMLParser(encoding="utf-8"))
    for heading in root.xpath(CANVAS_HEADING):
        heading.drop_tree()
    for element in root.xpath("body//*[@style]"):
        if UNSEEN_STYLE.search(element.get("style")):
            element.drop_tree()
    etree.strip_elements(root, *UNSEEN, etree.Comment, with_tail=False)
    pieces = []
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if element.tag in BLOCKS:
            pieces.append("\r")  # Any run of these edges is one line break.
        elif element.tag == "br" and event == "start":
            pieces.append("\n")
        text = (element.text if event == "start" else element.tail) or ""
        text = text if element.tag == "pre" else re.sub(r"[ \t\r\n]+", " ", text)
        pieces.append(Raised(text) if (element.tag, event) == ("sup", "start") else text)
    text = re.sub(r"\n?\r[ \r]*", "\n", joined(pieces))
    if not text.strip() and root.find(".//img") is not None:
        raise picture()
    return "\n".join(line.strip(" ") for line in text.replace("\xa0", " ").split("\n"))
