from dataclasses import replace

import numpy as np
import pytest

from scoring import AXES, Coverage, Flag, InputError, Move, Options, Prompt, Strength, key_points_of, score
from scoring.auto.key import key_for
from scoring.auto.moves import claim_statement, find_moves, main_claims
from scoring.models.judge import Finding

CLUBS = Prompt("中学校の部活動を地域のクラブに移すべきか。あなたの考えを述べなさい。", opinion=True)
PASSAGE = (
    "教員は放課後も休日も部活動の指導に追われている。そのため授業の準備をする時間が足りない。"
    "部活動は地域のクラブに移し、教員は授業に専念すべきである。"
)
FOR = (
    "私は部活動を地域のクラブに移すべきだと考える。競技経験のない教員が顧問では、生徒は正しい技術を学べないからだ。"
    "私の中学校の卓球部では、顧問が未経験で、自己流の練習を続けた先輩が手首を痛めた。\n"
    "会費を払えない家庭が困るという反論がある。しかし、教員の休日手当に使っていた予算を会費の補助に回せば、負担は抑えられる。"
    "生徒が安全に上達できるよう、指導は地域の経験者に任せるべきだ。"
)
AGAINST = (
    "私は部活動を地域のクラブに移すべきではないと考える。校外の会場まで通えない生徒が、活動の機会を失うからだ。"
    "私の町では体育館までバスで四十分かかり、親が送迎できない友人は水泳クラブをやめた。\n"
    "教員の負担が重いという反論がある。しかし、外部の指導員を学校に招けば、場所を変えずに負担は減らせる。"
    "どの生徒も参加できるよう、部活動は学校に残すべきだ。"
)
FRAME = (
    "私は賛成である。なぜなら、部活動はとても大切な問題だからだ。例えば、世の中にはさまざまな考え方がある。"
    "確かに、反対の意見もあるだろう。しかし、私はそうは思わない。一人ひとりがしっかり考えることが重要である。"
    "以上の理由から、私は賛成である。"
)
ELSEWHERE = (
    "私はレジ袋の有料化を続けるべきだと考える。値段がつけば、不要な袋を断る習慣が生まれるからだ。"
    "母は有料化の翌週から布の袋を持ち歩いている。効果が小さいという批判もあるが、海のごみに目を向ける契機になる。"
    "有料化は続けるべきだ。"
)
SUMMARY = "筆者は、教員が部活動の指導に追われ、授業の準備ができないと述べている。そして地域移行を提案している。"


def test_a_question_is_enough_for_an_opinion_and_is_needed():
    with pytest.raises(InputError, match="opinion is True"):
        Prompt(CLUBS.question)
    with pytest.raises(InputError, match="needs its question"):
        Prompt(" ", reference_text=PASSAGE, opinion=True)


@pytest.mark.parametrize("axis", AXES)
@pytest.mark.parametrize("language", ["ja", "en"])
def test_any_text_is_scored_by_words_alone(words_only, axis, language):
    texts = [FOR, "。", "あ", "I agree, because clubs have coaches.", ""]
    *results, blank = score(replace(CLUBS, language=language), texts, axis=axis, options=words_only)
    assert all(1 <= result.value <= 5 and not result.evidence.moves for result in results)
    assert blank.score is None


@pytest.mark.parametrize("method", ["wd", "wdmidf", "jess", "crater"])
def test_a_published_method_compares_with_the_question(method):
    assert all(result.score is not None for result in score(CLUBS, [FOR, ELSEWHERE], method))


def test_no_score_depends_on_the_class(words_only):
    [alone] = score(CLUBS, [FOR], axis="validity", options=words_only)
    among, _, frame = score(CLUBS, [FOR, AGAINST, FRAME], axis="validity", options=words_only)
    assert alone.value == among.value > frame.value


def test_a_model_answer_favours_no_side(words_only):
    with_one = replace(CLUBS, model_answers=[FOR])
    assert key_points_of(with_one) == ()
    assert score(with_one, [FOR, AGAINST], options=words_only) == score(CLUBS, [FOR, AGAINST], options=words_only)


def test_the_teachers_key_points_still_get_verdicts(words_only):
    prompt = replace(CLUBS, key_points=["校外の会場まで通えない生徒が、活動の機会を失う。"])
    results = score(prompt, [AGAINST, ELSEWHERE], options=words_only)
    assert [result.coverage for result in results] == [(Coverage.COVERED,), (Coverage.MISSING,)]


class Saying:
    """A judge that gives one verdict on the passage's claims, and finds every move but the answer to the question."""

    def __init__(self, verdict):
        self.verdict = verdict

    def judge(self, questions):
        return [[self._find(statement) for statement in statements] for _, statements in questions]

    def _find(self, statement):
        is_claim = statement.removeprefix(claim_statement("")) in PASSAGE
        verdict = self.verdict if is_claim else Coverage.MISSING if "問い" in statement else Coverage.COVERED
        return Finding(np.array([float(each is verdict) for each in Coverage]), 0, np.zeros(1))


@pytest.mark.parametrize(
    ("verdict", "text", "passage", "answers"),
    [
        (Coverage.COVERED, FOR, Strength.FOUND, Strength.FOUND),
        (Coverage.WRONG, AGAINST, Strength.MISSING, Strength.MISSING),
        (Coverage.COVERED, PASSAGE, Strength.WEAK, Strength.FOUND),
        (Coverage.MISSING, ELSEWHERE, Strength.MISSING, Strength.MISSING),
    ],
)
def test_the_passage_is_taken_in_neither_by_misreporting_nor_by_copying(verdict, text, passage, answers):
    key = key_for(replace(CLUBS, reference_text=PASSAGE), Options())
    [argument] = find_moves(Saying(verdict), key, [key.read(text)])
    assert argument.moves[Move.PASSAGE].strength is passage
    assert argument.moves[Move.ANSWERS_QUESTION].strength is answers


def test_only_a_few_sentences_of_a_long_passage_are_looked_for():
    asides = "".join(f"ところで{animal}を見たのは初めてだった。" for animal in "犬猫馬牛羊猿熊鹿")
    claims = main_claims(key_for(replace(CLUBS, reference_text=asides + PASSAGE), Options()))
    assert len(claims) == 5
    assert claims[-1].endswith("専念すべきである。")


@pytest.mark.models
def test_the_judge_finds_the_moves_on_either_side_and_is_not_fooled():
    one, other, frame, elsewhere = score(CLUBS, [FOR, AGAINST, FRAME, ELSEWHERE], axis="validity")
    for result, text, example in [(one, FOR, "卓球部"), (other, AGAINST, "バス")]:
        moves = {each.move: each for each in result.evidence.moves}
        assert set(moves) == set(Move) - {Move.PASSAGE}
        assert example in text[slice(*moves[Move.EXAMPLE].sentence)]
        assert result.score >= 4
        assert not result.flags
    assert abs(one.value - other.value) < 0.75
    assert (frame.score <= 2, elsewhere.score <= 2) == (True, True)
    assert Flag.EMPTY_FRAME in frame.flags
    assert Flag.OFF_TOPIC in elsewhere.flags


@pytest.mark.models
def test_a_summary_is_no_opinion():
    [result] = score(replace(CLUBS, reference_text=PASSAGE), [SUMMARY], axis="logic")
    assert result.score <= 2
    assert Flag.NO_OPINION in result.flags


@pytest.mark.models
def test_an_english_argument_beats_an_empty_one():
    argued, empty = score(
        Prompt("Should schools start later in the morning? Give your view.", language="en", opinion=True),
        [
            "Schools should start at nine. Teenagers fall asleep late, so an early bell cuts the sleep that memory "
            "needs. When my school moved its first lesson by an hour, half as many of us came late. Some say that "
            "parents must leave for work earlier, but the library can open at eight for those children. A later "
            "start is worth that small cost.",
            "I agree, because this is a very important problem. For example, there are many kinds of people. Of "
            "course, some disagree. But I do not think so. We must all think about it. In conclusion, I agree.",
        ],
        axis="validity",
    )
    assert argued.value > empty.value + 1
