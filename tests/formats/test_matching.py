import pytest

from essaygrader.formats.matching import is_same_name, likely_matches

ROSTER = {"00123": "山田 太郎", "00124": "髙﨑 花子", "26A987": "山田 太郎"}


@pytest.mark.parametrize(
    ("name", "other", "expected"),
    [
        ("髙﨑　花子", "高崎花子", True),
        ("太郎 山田", "山田太郎", True),
        ("ｻﾄｳ ｱｵｲ", "さとうあおい", True),
        ("LEE, Ann", "Ann Lee", True),
        ("太田 蓮", "田中 美咲", False),
        ("佐藤 太郎", "佐藤 花子", False),
        ("田中 葵", "中田 葵", False),
    ],
)
def test_the_same_name(name, other, expected):
    assert is_same_name(name, other) is expected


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
    assert likely_matches([(code, name)], ROSTER, by_slips=True) == [expected]
