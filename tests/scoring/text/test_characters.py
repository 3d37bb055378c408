import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from scoring.text import count_characters, is_blank, normalise


@pytest.mark.parametrize(
    ("text", "count"),
    [("", 0), ("　都市\r\nの熱", 5), ("𠮷野家", 3), ("か\u3099", 1), ("ｶﾞ", 1), ("葛\U000e0100", 1), ("👨‍👩‍👧🇯🇵", 2)],
)
def test_characters_are_counted_as_a_reader_does(text, count):
    assert count_characters(text) == count


@given(st.text(st.characters(max_codepoint=0x3200) | st.sampled_from("ｶﾞ\u3099\u302a\u200d熱\n")))
def test_the_short_cut_agrees_with_unicodes_rules(text):
    assert count_characters(text) == sum(len(regex.findall(r"\X", line)) for line in text.splitlines())


def test_widths_are_united_and_invisible_characters_dropped():
    assert normalise("ＧＤＰ\0ｶﾞｲ\u200bﾄﾞ●") == "GDPガイド●"


def test_blank_means_nothing_to_see():
    assert is_blank(" 　\n\ufeff")
    assert not is_blank("●")
