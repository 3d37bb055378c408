import json
import random
from statistics import fmean

import pytest

from scoring import Coverage
from training.examples import DATA, USUALLY_STATED, Example, Tick, is_held_out, labelled, read_lessons
from training.variations import joined, padded, strayed, with_notes


def test_every_shipped_label_points_into_its_answer_and_some_prompts_are_held_out():
    lessons = [lesson for folder in DATA.iterdir() for lesson in read_lessons(folder)]
    assert len({lesson.prompt["prompt_id"] for lesson in lessons}) == len(lessons)
    assert 0.05 < sum(map(is_held_out, lessons)) / len(lessons) < 0.12
    for example in (example for lesson in lessons for example in labelled(lesson)):
        assert example.ticks
        assert all(0 <= end <= len(example.answer) for tick in example.ticks for end in tick.decided_at)


def test_two_answers_joined_state_what_either_does_where_it_does():
    first = Example("雨が降る。", [Tick("雨", Coverage.COVERED, [5]), Tick("風", Coverage.MISSING)])
    second = Example("風はない。", [Tick("雨", Coverage.MISSING), Tick("風", Coverage.WRONG, [5])])
    both = padded(first, [first, second], random.Random(0))
    found = [(tick.verdict, both.answer[tick.decided_at[0] - 5 : tick.decided_at[0]]) for tick in both.ticks]
    assert found == [(Coverage.COVERED, first.answer), (Coverage.WRONG, second.answer)]


def test_one_of_two_joined_points_is_half():
    rain, wind = Tick("雨が降ることを述べている。", Coverage.COVERED, [5]), Tick("風が吹く。", Coverage.MISSING)
    both = joined(rain, wind, random.Random(0))
    assert (both.verdict, both.decided_at) == (Coverage.PARTLY, [5])
    assert both.statement.startswith("雨が降る") and "風が吹く" in both.statement


def test_a_note_quotes_a_classmate_by_their_verdict_and_changes_no_label():
    def answer(text, verdict):
        return Example(f"前置き。{text}。", [Tick("雨が降る。", verdict, [4 + len(text)])])

    own = answer("ぽつぽつと降ってくる", Coverage.COVERED)
    classmates = [
        own,
        answer("空から水が落ちてくる", Coverage.COVERED),
        answer("空がからりと晴れわたる", Coverage.WRONG),
    ]
    ticks = [with_notes(own, classmates, random.Random(seed)).ticks[0] for seed in range(300)]
    statements = {tick.statement for tick in ticks}
    assert {"雨が降る。「空から水が落ちてくる」でも可。", "雨が降る。「空がからりと晴れわたる」は不可。"} <= statements
    assert not any("ぽつぽつ" in statement for statement in statements)
    assert {tick.verdict for tick in ticks} == {Coverage.COVERED}


def test_an_essay_handed_in_to_another_question_keeps_its_moves_and_answers_nothing():
    reasons = Tick("理由", Coverage.COVERED, [5])
    essay = Example("便利だから。", [reasons, Tick("制服の問い", Coverage.COVERED, [5])])
    other = Example("反対だ。", [Tick("理由", Coverage.MISSING), Tick("宿題の問い", Coverage.COVERED, [3])])
    assert strayed(essay, other) == Example(essay.answer, [reasons, Tick("宿題の問い", Coverage.MISSING)])


@pytest.mark.parametrize("scores", [(5, 5, 4, 5), (1, 3, 5, 3), (1, 2, 1, 1)])
def test_the_usual_score_of_lenient_and_of_strict_raters_teaches_the_same_credit(tmp_path, scores):
    prompt = {"prompt_id": "1", "model_answers": ["It rains."], "min_score": 1, "max_score": 5}
    answers = [{"prompt_id": "1", "text": "Rain.", "ratings": {"comprehension": [score]}} for score in scores]
    (tmp_path / "prompts.jsonl").write_text(json.dumps(prompt))
    (tmp_path / "answers.jsonl").write_text("\n".join(map(json.dumps, answers)))
    [lesson] = read_lessons(tmp_path)
    examples = list(labelled(lesson))
    assert fmean(each.share for each in examples) == pytest.approx(USUALLY_STATED ** examples[0].strictness)
