from scoring import Prompt, score

KEY = "舗装と排熱によって、都市の気温が郊外より高くなる。緑地が減ると、蒸発による冷却も失われる。"
PROMPT = Prompt(model_answers=[KEY])


def test_content_is_lsi():
    answers = [KEY, "都市の気温。", "野球。"]
    assert score(PROMPT, answers, "jess") == score(PROMPT, answers, "lsi")


def test_logic_counts_kinds_of_connective():
    answers = ["しかし暑い。なぜなら舗装が多い。たとえば道路だ。", "また暑い。また乾く。また暑い。", "暑い。"]
    assert [result.similarity for result in score(PROMPT, answers, "jess", "logic")] == [3 / 6, 1 / 6, 0]


def test_writing_is_held_against_the_teachers_prose():
    prose = "森林が失われると、雨水は短時間で川へ流れ込む。下流の町では、洪水の危険が年々高まっている。"
    faults = [
        "あついです。とてもあついです。",
        "森林と森林と森林と森林が、森林の森林を森林にする。",
        prose.replace("。", "が、") * 3,
    ]
    good, *poor = score(PROMPT, [prose, *faults], "jess", "writing")
    assert all(good.similarity > result.similarity + 0.1 for result in poor)
