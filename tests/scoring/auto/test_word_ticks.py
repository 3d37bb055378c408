from scoring import Options, Prompt, score

PROMPT = Prompt(
    question="都市が暑いのはなぜか。", key_points=["道路のアスファルトが昼の日差しの熱をため込み、夜に放出する。"]
)
CLOSE = [f"{n}つ目に、アスファルトが熱をため込むから。" for n in range(12)]
FAR = ["よく分かりません。", "夏は苦手なので海へ行きたい。"]


def verdicts(known_points):
    results = score(PROMPT, CLOSE + FAR, options=Options(encoder=None, entailment=None), known_points=known_points)
    return [result.coverage[0] for result in results]


def test_a_lenient_teacher_lifts_the_close_answers_and_never_the_others_past_them():
    assert verdicts({})[-3:] == ["partly", "missing", "missing"]
    close, *far = verdicts({index: [2] for index in range(11)})[-3:]
    assert close == "covered"
    assert "covered" not in far


def test_an_answers_own_tick_changes_nothing_for_it():
    assert [verdicts({index: [2]})[index] for index in (0, 12)] == ["partly", "missing"]
