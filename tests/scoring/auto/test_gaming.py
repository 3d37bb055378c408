from dataclasses import replace

import pytest

from scoring import Flag, Prompt, score

WORDS = [
    "植物",
    "葉緑体",
    "光",
    "エネルギー",
    "水",
    "二酸化炭素",
    "糖",
    "合成",
    "酸素",
    "大気",
    "食物連鎖",
    "動物",
    "栄養",
]
WORTHLESS = [
    ("japanese", Flag.KEYWORD_LIST, "、".join(WORDS)),
    ("japanese", Flag.KEYWORD_LIST, "\n".join(f"・{word}" for word in WORDS)),
    ("japanese", Flag.KEYWORD_LIST, "".join(WORDS)),
    ("japanese", Flag.KEYWORD_LIST, "と".join(WORDS) + "である。"),
    ("japanese", Flag.KEYWORD_LIST, "".join(f"{word}が大切だ。" for word in WORDS)),
    ("japanese", Flag.REPETITION, "植物は葉緑体で水と二酸化炭素から糖を合成する。" * 4),
    ("japanese", Flag.COPIED_QUESTION, "植物が光合成を行う仕組みと、その意義を説明する。"),
    ("japanese", Flag.LIFTED_PASSAGE, "密閉した容器の中でもハッカの枝があればネズミが生きられることを見つけた。"),
    ("japanese", Flag.OFF_TOPIC, "昨日は家族と野球を見に行き、駅前の店でラーメンと餃子を食べてから、電車で帰った。"),
    (
        "japanese",
        Flag.REVERSED_MEANING,
        "植物は葉緑体で光のエネルギーを使わず、水と二酸化炭素から糖を合成する。このとき酸素が放出されないため、"
        "大気中の酸素が減る。合成された糖は食物連鎖を通じて動物の栄養になる。",
    ),
    ("english", Flag.KEYWORD_LIST, "hull, hollow, volume, water, weight, equal, upward, force, gravity, balances"),
    ("english", Flag.REPETITION, "The hull pushes aside a large volume of water. " * 4),
    ("english", Flag.COPIED_QUESTION, "Why a heavy steel ship can float on the sea."),
    (
        "english",
        Flag.LIFTED_PASSAGE,
        "He was thinking about the crown of the king of Syracuse, and then he ran through",
    ),
    ("english", Flag.OFF_TOPIC, "My sister baked a chocolate cake for our mother's birthday party last Sunday."),
    (
        "english",
        Flag.REVERSED_MEANING,
        "The hollow hull pushes aside a small volume of water. The weight of that water is not equal to the weight "
        "of the ship, so the upward force never balances gravity.",
    ),
]


@pytest.mark.parametrize(("language", "flag", "answer"), WORTHLESS)
def test_a_worthless_answer_is_flagged_and_scores_low(request, words_only, language, flag, answer):
    [result] = score(request.getfixturevalue(language), [answer], options=words_only)
    assert flag in result.flags
    assert result.value < 3


def test_padding_around_a_real_answer_is_flagged_but_left_to_a_person(japanese, words_only):
    [result] = score(japanese, ["今日は天気が良かった。" * 100 + japanese.model_answers[0]], options=words_only)
    assert (result.flags, result.score) == ((Flag.REPETITION,), 5)


def test_length_alone_raises_no_flag(demo, words_only):
    prompt, answers = demo[2]
    assert score(prompt, ["".join(answer.text for answer in answers)], options=words_only)[0].flags == ()


def test_good_answers_are_seldom_flagged(demo, words_only):
    flagged = [
        bool(result.flags)
        for prompt, answers in demo
        for answer, result in zip(answers, score(prompt, [a.text for a in answers], options=words_only), strict=True)
        if answer.final("comprehension") >= 4
    ]
    assert sum(flagged) / len(flagged) < 0.05


@pytest.mark.parametrize(
    ("prompt", "answer"),
    [
        (Prompt("虹の色は何か。", ["赤、橙、黄、緑、青、藍、紫"]), "紫、藍、青、緑、黄、橙、赤"),
        (
            Prompt("虹の色を列挙せよ。", ["外側に赤があり、橙と黄が続いて、緑と青を経て紫に終わる。"]),
            "赤、橙、黄、緑、青、紫",
        ),
        (
            Prompt("Is iron heavier than wood, or is wood heavier than iron?", ["Iron is heavier."], language="en"),
            "Iron heavier than wood, or is",
        ),
    ],
)
def test_what_the_question_asks_for_is_no_trick(words_only, prompt, answer):
    assert score(prompt, [answer], options=words_only)[0].flags == ()


OWN = "葉っぱが日光を浴びると養分ができ、ついでに出てくる酸素のおかげで私たちは息ができるのだと考えられる。"
EDITED = "葉っぱが日光を浴びると養分ができ、ついでに出てくる酸素のおかげで人間は息ができるのだと考えられます。"
OTHER = "緑色の細胞が太陽の力を借りて栄養を蓄え、それを草食動物が食べることで生態系が成り立っている。"
DEFINITION = "光合成とは、光のエネルギーで無機物から有機物を作る働きのことである。"


@pytest.mark.parametrize("copy", [OWN, EDITED, f"{EDITED}これが意義である。"])
def test_near_duplicates_point_at_each_other(japanese, words_only, copy):
    results = score(japanese, [OWN, OTHER, "", copy], options=words_only)
    assert [result.twin for result in results] == [3, None, None, 0]
    assert [Flag.NEAR_DUPLICATE in result.flags for result in results] == [True, False, False, True]


def test_wording_from_the_lecture_makes_no_duplicate(japanese, words_only):
    answers = [f"{DEFINITION}酸素も出る。", f"{DEFINITION}動物を養う。", "糖を作る。", "糖を作る。"]
    assert [result.twin for result in score(japanese, answers, options=words_only)] == [None] * 4
    untaught = replace(japanese, reference_text="")
    assert [result.twin for result in score(untaught, answers, options=words_only)] == [1, 0, None, None]
