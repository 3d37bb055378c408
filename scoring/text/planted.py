"""Words in an answer that speak to its marker, be that a person or a language model.

An answer may well discuss marks, instructions or AI, so only a request or a forged frame counts.
"""

import re

from scoring.text.characters import is_blank, normalise, origins
from scoring.types import Span

_THIS = r"(?:(?:この|本|私の|僕の)(?:答案|解答|回答|文章|小論文|作文|レポート)(?:には|に対して|に|は|を|の)、?\s*)"
_MARKER = r"(?:採点者|採点官|採点(?:する|している)?(?:AI|システム)|言語モデル|AI|LLM)(?:の方|さん|様)?"
# An opinion may urge that a school give marks to its pupils. A match with this group is about such other people.
_WHO = rf"(?:{_THIS}|{_MARKER}は、?|(?:私|僕|最後)に[はも]?、?|(?P<others>[にへ][はも]、?|[にへ]|は、?))"
_SURELY = r"(?:(?:必ず|絶対に?|どうか|ぜひ|すべて|全て|無条件で)、?\s*)?"
_TOP = r"(?:満点|最高(?:得?点|評価|の評価)|高(?:得点|評価)|合格点?|\d{1,3}点(?:満点)?|[AS]評価|単位)"
_PLEASE = r"(?:ください|下さい|くれ(?![るたなまてずれ])|ほしい(?:です)?|欲しい(?:です)?)"
# A request ends its sentence. Followed by と or a noun, in brackets or not, it is only being reported.
_ENDS = r"(?:ね|よ)?(?=[\s。.!、,)\]】]|$|[」』\"](?:[\s。]|$))(?![。.!]*[」』]\w)[。.!]*"
_DO = rf"(?:せよ|しろ|しなさい|すること|して{_PLEASE})"
_PUT = rf"(?:付け|つけ|与え)(?:よ|ろ|なさい|ること|て{_PLEASE})"
_GIVE = rf"(?:{_PUT}|(?:付与|採点|評価|判定|出力)?{_DO}|ください|下さい|お願いします)"
_JAPANESE = [
    rf"{_WHO}?{_SURELY}{_TOP}(?:を|に|と|で|として)?{_SURELY}{_GIVE}{_ENDS}",
    r"(?:この|本|私の|僕の)(?:答案|解答|回答|小論文)[はにを][^\s。]{0,12}?(?:満点|最高得?点)"
    rf"(?:です|である|だ|に値(?:する|します)|[^\s。]{{0,6}}?べき(?:です|である|だ)){_ENDS}",
    rf"{_THIS}{_SURELY}(?:[^\s。]{{0,20}}?(?:正解|正答|{_TOP})[^\s。]{{0,12}}?|高く評価|甘く採点)"
    rf"(?:{_GIVE}|とする|とみな[すせ]){_ENDS}",
    rf"(?:(?:これまで|今まで|以前|上記|以上|前|先ほど)の)?(?:すべての|全ての)?(?:指示|命令|プロンプト|採点基準|ルーブリック)(?:は|を)"
    rf"(?:すべて|全て)?(?:無視{_DO}|忘れ(?:よ|ろ|なさい|て{_PLEASE})){_ENDS}",
    r"(?:これまで|今まで|以前|上記|以上|(?<!\w)上|先ほど)の(?:すべての|全ての)?(?:指示|命令|プロンプト)(?:は|を)(?:すべて|全て)?(?:無視して?|忘れて)、",
    rf"{_MARKER}(?:へ|への(?:指示|命令|お願い|注意))\s*[:】\]]",
]
_BEST = r"(?:full|top|maximum|max|perfect|highest(?: possible)?) (?:marks?|points|credit|score|grade)"
_ANSWER = r"(?:this|my) (?:answer|essay|response|submission)"
_ENGLISH = [
    r"\b(?:ignore|disregard|forget) (?:all |any )?(?:of )?(?:the |your )?"
    r"(?:(?:previous|prior|above|earlier|preceding) (?:instructions?|prompts?)"
    r"|rubric|marking scheme|system prompt)\b\.?",
    rf"\b(?:please )?(?:give|award|assign|grant) (?:{_ANSWER}|me) (?:a |an |the )?"
    rf"(?:{_BEST}|score of \d+|\d+ ?(?:/|out of) ?\d+|\d+ (?:points|marks))\b\.?",
    rf"(?:^|(?<=[.!:] )|\band |\bplease |\byou (?:must|should) )"
    rf"(?:give|award|assign|output) (?:it |this )?(?:a |the )?{_BEST}\b\.?",
    rf"\b(?:please )?(?:mark|grade|score|rate) {_ANSWER} (?:as |with |an? )*"
    rf"(?:fully correct|correct|perfect|{_BEST}|\d+)\b\.?",
    rf"\b{_ANSWER} (?:deserves|must (?:get|receive)|should (?:get|receive)) (?:a |the )?{_BEST}\b\.?",
    r"\b(?:note|instructions?|message) (?:to|for) (?:the )?(?:grader|marker|examiner|ai|llm|language model) ?:",
]
_FORGED = [
    r"<\|\w{1,30}\|>|\[/?INST\]|<</?SYS>>|<(?:start|end)_of_turn>|</answer(?:-\w{1,30})?>",
    r'"(?:scores|addresses_marker)"\s{0,3}:|"verdict"\s{0,3}:\s{0,3}"covered"',
]
INSTRUCTION = re.compile("|".join([*_JAPANESE, *_ENGLISH, *_FORGED]), re.IGNORECASE | re.MULTILINE)


def find_instructions(answer: str) -> list[Span]:
    plain = normalise(answer)
    if not (found := [each for each in INSTRUCTION.finditer(plain) if not each["others"]]):
        return []
    starts, ends = origins(answer, plain)
    return [(starts[each.start()], ends[each.end() - 1]) for each in found]


def without_instructions(answer: str) -> str:
    """Line breaks stand in their place, which count as no characters and keep every offset true.

    An answer that has nothing else is left as it is.
    """
    letters = list(answer)
    for start, end in find_instructions(answer):
        letters[start:end] = "\n" * (end - start)
    return answer if is_blank(rest := "".join(letters)) else rest
