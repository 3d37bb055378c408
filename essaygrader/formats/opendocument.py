"""The text of an odt, read by the same rules as a docx."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from lxml import etree

from essaygrader.formats.errors import picture
from essaygrader.formats.typography import UNKNOWN, Raised, joined, table_text

Element: TypeAlias = etree._Element

UNSEEN = {"tracked-changes", "annotation", "note", "ruby-text", "placeholder", "hidden-text", "number", "title", "desc"}
CHARACTERS = {"tab": "\t", "line-break": "\n", "object": UNKNOWN}
MOST_REPEATS = 100


def opendocument_text(content: Element, common_styles: Element | None) -> str:
    styles = {
        _attributes(style).get("name", ""): _attributes(properties)
        for root in ([content] if common_styles is None else [common_styles, content])
        for style in root.iterfind(".//{*}style")
        for properties in style.iterfind("{*}text-properties")
    }
    text = "".join(joined(_pieces(body, styles, {})) for body in content.iterfind("{*}body"))
    if not text.strip() and content.find(".//{*}image") is not None:
        raise picture()
    return text


def _pieces(element: Element, styles: dict[str, dict[str, str]], style: dict[str, str]) -> Iterator[str]:
    tag, attributes = _name(element.tag), _attributes(element)
    style = style | styles.get(attributes.get("style-name", ""), {})
    if tag in UNSEEN or attributes.get("showing-place-holder") == "true":
        return
    if tag in CHARACTERS:
        yield CHARACTERS[tag]
    elif tag == "s":
        yield _as_set(" ", style) * _count(attributes.get("c", ""))
    elif tag == "table":
        yield table_text([_cells(row, styles) for row in element.xpath("(.|*)/*[local-name()='table-row']")])
    else:
        is_prose = tag in ("p", "h") or next(element.iterancestors("{*}p", "{*}h"), None) is not None
        yield _as_set(element.text, style) if is_prose else ""
        for child in element.iterchildren(etree.Element):
            yield from _pieces(child, styles, style)
            yield _as_set(child.tail, style) if is_prose else ""
        if tag in ("p", "h"):
            yield "\n"


def _cells(row: Element, styles: dict[str, dict[str, str]]) -> list[str]:
    cells = []
    for cell in row.iterfind("{*}table-cell"):
        text = joined(_pieces(cell, styles, {}))
        cells += [text] * (_count(_attributes(cell).get("number-columns-repeated", "")) if len(text) < 5 else 1)
    return cells


def _as_set(text: str | None, style: dict[str, str]) -> str:
    if not text or style.get("display") == "none" or style.get("text-line-through-style", "none") != "none":
        return ""
    text = re.sub(r"[ \t\r\n]+", " ", text)
    return Raised(text) if re.match(r"super|[1-9]", style.get("text-position", "")) else text


def _count(text: str) -> int:
    return min(int(text[:9]), MOST_REPEATS) if text.isdecimal() else 1


def _name(qualified: str) -> str:
    return qualified.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {_name(key): value for key, value in element.items()}
