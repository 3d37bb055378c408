"""The moves of an opinion essay, as statements that the judge is trained to look for."""

LONGEST_QUESTION = 90
"""In characters. A longer question is cut to its end, where it says what is asked."""


def move_statements(question: str) -> dict[str, str]:
    return {
        "position": "書き手が自分の立場をはっきり示している",
        "reasons": "意見を支える理由を説明している",
        "example": "具体的な事例や体験を挙げている",
        "counterargument": "反対の意見を取り上げて、それに答えている",
        "conclusion": "初めの主張と一貫した結論でまとめている",
        "answers_question": f"次の問いに答えている：{question[-LONGEST_QUESTION:]}",
    }
