import pytest

from essaygrader.formats.matching import likely_matches

ROSTER = {"00123": "山田 太郎", "00124": "髙﨑 花子", "26A987": "山田 太郎"}


@pytest.mark.parametrize(
    ("code", "name", "expected"),
    [
        ("123", "", "00123"),
        ("s00124@example.org", "", "00124"),
        ("26a-987", "", "26A987"),
        ("100002", "髙﨑　花子", "00124"),
        ("26A978", "", "26A987"),
        ("00125", "山田太郎", "00123"),
        ("00125", "", None),
        ("26A988", "中村 葵", None),
        ("77777", "山田 太郎", None),
    ],
)
def test_likely_match(code, name, expected):
    assert likely_matches({code: name}, ROSTER).get(code) == expected
