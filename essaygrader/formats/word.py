"""The text of a docx, as Word shows it once every tracked change is accepted."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from lxml import etree

from essaygrader.formats.errors import picture
from essaygrader.formats.typography import UNKNOWN, Raised, grouped, in_font, joined, power, table_text

Element: TypeAlias = etree._Element

UNSEEN = {"del", "moveFrom", "rt", "pPr", "rPr", "sdtPr"}
CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Older versions of Word keep ruby, fractions and circled characters as fields: EQ \* jc2 \o\ad(\s\up 9(reading),base)
FIELDS = (
    (re.compile(r"\s*EQ .*\\s\\(?:up|do) ?\d+\([^()]*\)[,;](.*)\)\s*", re.IGNORECASE), r"\1"),
    (re.compile(r"\s*EQ +\\f\(([^(),;]*)[,;]([^(),;]*)\)\s*", re.IGNORECASE), r"\1/\2"),
    (re.compile(r"\s*EQ +\\o\\ac\(.[,;]([^()]*)\)\s*", re.IGNORECASE), r"(\1)"),
)
FORMULAS = {"f", "sSup", "sSubSup", "rad", "d", "nary"}


def word_text(document: Element, styles: Element | None) -> str:
    text = _Reader(styles).text(document)
    if not text.strip() and any(document.find(f".//{{*}}{tag}") is not None for tag in ("blip", "imagedata")):
        raise picture()
    return text


def uses_styles(document: Element) -> bool:
    return next(document.iter("{*}pStyle", "{*}rStyle"), None) is not None


class _Reader:
    def __init__(self, styles: Element | None) -> None:
        defined = [] if styles is None else styles.findall("{*}style")
        self.unseen_styles = {_attribute(style, "styleId") for style in defined if _is_unseen(style)}
        self.field: list[str] = []

    def text(self, parent: Element | None) -> str:
        return "" if parent is None else joined(self.pieces(parent))

    def pieces(self, parent: Element) -> Iterator[str]:
        for element in parent.iterchildren(etree.Element):
            tag = element.tag.rpartition("}")[2]
            if tag in UNSEEN or self.is_left_out(element, tag):
                continue
            if tag == "t":
                yield _as_set(element.text or "", parent)
            elif tag in CHARACTERS:
                yield CHARACTERS[tag]
            elif tag == "sym":
                yield _symbol(element)
            elif tag == "instrText":
                self.field.append(element.text or "")
            elif tag == "fldChar":
                code, self.field = "".join(self.field)[:500], []
                yield from (found.expand(shown) for pattern, shown in FIELDS if (found := pattern.fullmatch(code)))
            elif tag == "AlternateContent":  # The same text box or emoji twice, for newer and older versions.
                yield from self.pieces(element[-1]) if len(element) else ()
            elif tag == "tbl":
                yield self.table(element)
            elif tag in FORMULAS:
                yield self.formula(element, tag)
            else:
                yield from self.pieces(element)
                if tag == "p" and all(_find(element, f"pPr/rPr/{gone}") is None for gone in ("del", "moveFrom")):
                    yield "\n"

    def is_left_out(self, element: Element, tag: str) -> bool:
        """Hidden or struck-through text, and the hint in a box that nobody has filled in."""
        if tag == "sdt":
            return _is_on(_find(element, "sdtPr/showingPlcHdr"))
        if tag != "r":
            return False
        styles = (_find(element, "rPr/rStyle"), _find(element.getparent(), "pPr/pStyle"))
        return _is_unseen(element) or any(
            _attribute(style) in self.unseen_styles for style in styles if style is not None
        )

    def table(self, table: Element) -> str:
        rows = [[self.text(cell) for cell in self.within(row, "tc")] for row in self.within(table, "tr")]
        return table_text(rows, is_vertical=_attribute(table.find(".//{*}textDirection")).startswith("tbRl"))

    def within(self, parent: Element, wanted: str) -> Iterator[Element]:
        """A table's rows or a row's cells, which a form's controls may wrap."""
        for element in parent.iterchildren(etree.Element):
            tag = element.tag.rpartition("}")[2]
            if tag == wanted:
                yield element
            elif not self.is_left_out(element, tag):
                yield from self.within(element, wanted)

    def formula(self, element: Element, tag: str) -> str:
        def part(name: str) -> str:
            return self.text(_find(element, name))

        def sign(name: str, usual: str) -> str:
            given = _find(element, f"{tag}Pr/{name}")
            return usual if given is None else _attribute(given)

        match tag:
            case "f":
                return f"{grouped(part('num'))}/{grouped(part('den'))}"
            case "rad":
                return f"{power(part('deg'))}√{grouped(part('e'))}"
            case "d":
                terms = sign("sepChr", "|").join(map(self.text, element.iterfind("{*}e")))
                return sign("begChr", "(") + terms + sign("endChr", ")")
            case "nary":
                start = grouped(part("sub"))
                return f"{sign('chr', '∫')}{start and '_'}{start}{power(part('sup'))} {part('e')}"
            case _:
                return part("e") + part("sub") + power(part("sup"))


def _as_set(text: str, run: Element) -> str:
    text = in_font(text, _attribute(_find(run, "rPr/rFonts"), "ascii"))
    return Raised(text) if _attribute(_find(run, "rPr/vertAlign")) == "superscript" else text


def _symbol(element: Element) -> str:
    code = _attribute(element, "char")
    if not re.fullmatch(r"(?!D[89A-F]..)[0-9A-F]{2,4}", code, re.IGNORECASE):
        return UNKNOWN
    return re.sub("[\uf000-\uf0ff]", UNKNOWN, in_font(chr(int(code, 16)), _attribute(element, "font")))


def _is_unseen(run_or_style: Element) -> bool:
    properties = _find(run_or_style, "rPr")
    return properties is not None and any(_is_on(_find(properties, name)) for name in ("vanish", "strike", "dstrike"))


def _is_on(switch: Element | None) -> bool:
    return switch is not None and _attribute(switch) not in ("0", "false", "off")


def _find(element: Element, path: str) -> Element | None:
    """In any namespace, since "Strict Open XML" has its own."""
    return element.find("{*}" + path.replace("/", "/{*}"))


def _attribute(element: Element | None, name: str = "val") -> str:
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), "")
