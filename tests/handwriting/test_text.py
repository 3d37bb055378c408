import pytest
from hypothesis import given
from hypothesis import strategies as st

from essaygrader.handwriting.lookalikes import told_apart
from essaygrader.handwriting.types import Box, Line, join_lines


@pytest.mark.parametrize(
    ("read", "meant"),
    [
        ("ー人がー日に", "一人が一日に"),
        ("デ一タよリ", "データより"),
        ("カが強い", "力が強い"),
        ("エネルギー問題と三カ月のコーヒー一杯", "エネルギー問題と三カ月のコーヒー一杯"),
        ("えーと", "えーと"),
    ],
)
def test_lookalikes_follow_their_neighbours(read, meant):
    assert told_apart(read) == meant


@given(st.lists(st.tuples(st.text("あ?a ", max_size=6), st.booleans())))
def test_doubtful_offsets_point_into_the_joined_text(rows):
    lines = [Line(text, [n for n, c in enumerate(text) if c == "?"], Box(0, 0, 1, 1), opens) for text, opens in rows]
    text, doubtful = join_lines(lines)
    assert doubtful == [n for n, character in enumerate(text) if character == "?"]
