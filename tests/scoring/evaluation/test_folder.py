import json

import pytest

from scoring import InputError
from scoring.evaluation.folder import read_folder

PROMPT = {"prompt_id": 1, "language": "ja", "model_answers": ["都市"], "min_score": 1, "max_score": 5}
ANSWER = {"prompt_id": "1", "answer_id": "a", "text": "都市\u2028気温", "ratings": {"comprehension": [2, 3]}}


@pytest.fixture
def read(tmp_path):
    def read(prompts=(PROMPT,), answers=(ANSWER,), encoding="utf-8-sig"):
        for name, rows in (("prompts.jsonl", prompts), ("answers.jsonl", answers)):
            lines = "\r\n\r\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
            (tmp_path / name).write_bytes(lines.encode(encoding))
        return read_folder(tmp_path)

    return read


@pytest.mark.parametrize(
    ("fields", "final"),
    [
        ({}, 3),
        ({"ratings": {"comprehension": [None, 2.0], "originality": [9]}}, 2),
        ({"ratings": {"comprehension": []}}, None),
        ({"ratings": None}, None),
        ({"final": {"comprehension": 5}}, 5),
    ],
)
def test_the_final_score(read, fields, final):
    [question] = read(answers=[ANSWER | fields])
    assert [(answer.text, answer.final("comprehension")) for answer in question.answers] == [(ANSWER["text"], final)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"prompts": [PROMPT, PROMPT]}, "prompts.jsonl, line 3: the prompt_id '1' is used twice"),
        ({"prompts": [[PROMPT]]}, "one whole JSON object"),
        ({"prompts": [PROMPT | {"model_answers": "都市"}]}, "model_answers must be a list of texts"),
        ({"prompts": [PROMPT | {"language": "fr"}]}, "language must be ja or en"),
        ({"prompts": [PROMPT | {"max_score": None}]}, "max_score is missing"),
        ({"prompts": [PROMPT | {"max_score": 1}]}, "above min_score"),
        ({"answers": []}, "no answers"),
        ({"answers": [ANSWER | {"prompt_id": 2}]}, "not in prompts.jsonl"),
        ({"answers": [ANSWER | {"ratings": [2, 3]}]}, "ratings must be an object"),
        ({"answers": [ANSWER | {"ratings": {"logic": [0]}}]}, "logic must be a list of whole numbers from 1 to 5"),
        ({"answers": [ANSWER | {"ratings": {"logic": [True]}}]}, "logic must be"),
        ({"encoding": "utf-16"}, "not in UTF-8"),
    ],
)
def test_a_fault_is_named_with_its_line(read, arguments, message):
    with pytest.raises(InputError, match=message):
        read(**arguments)


def test_a_folder_without_the_files(tmp_path):
    with pytest.raises(InputError, match="A data folder holds prompts"):
        read_folder(tmp_path)
