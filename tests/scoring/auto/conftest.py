from importlib.resources import files
from pathlib import Path

import pytest

from scoring import Options, Prompt
from scoring.evaluation.folder import read_folder


@pytest.fixture(scope="session")
def words_only():
    return Options(encoder=None, entailment=None)


@pytest.fixture(scope="session")
def demo():
    """Each demo prompt, with its answers."""
    return [
        (Prompt(question.text, question.model_answers, question.reference_text), question.answers)
        for question in read_folder(Path(files("essaygrader") / "demo"))
    ]


@pytest.fixture(scope="session")
def japanese():
    return Prompt(
        question="植物が光合成を行う仕組みと、その意義を150字以内で説明しなさい。",
        model_answers=[
            "植物は葉緑体で光のエネルギーを使い、水と二酸化炭素から糖を合成する。"
            "このとき酸素が放出されるため、大気中の酸素が増える。"
            "合成された糖は食物連鎖を通じて動物の栄養になる。"
        ],
        reference_text=(
            "植物は葉緑体で光を受け、水と二酸化炭素から糖を作る。光合成とは、光のエネルギーで無機物から有機物を作る"
            "働きのことである。十八世紀にプリーストリーは、密閉した容器の中でもハッカの枝があればネズミが生きられる"
            "ことを見つけた。後にインゲンホウスは、この働きには日光が必要であると示した。"
        ),
    )


@pytest.fixture(scope="session")
def english():
    return Prompt(
        question="Explain why a heavy steel ship can float on the sea.",
        model_answers=[
            "The hollow hull pushes aside a large volume of water. The weight of that water is equal to the weight "
            "of the ship, so the upward force balances gravity."
        ],
        reference_text=(
            "Archimedes is said to have found the principle in his bath, while he was thinking about the crown of "
            "the king of Syracuse, and then he ran through the streets of the town."
        ),
        language="en",
    )
