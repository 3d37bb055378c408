"""What a column's header means, in Japanese or English, however it is spelled."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache

HEADER_ROWS = 50
"""How far down a table its header may be."""


class HeaderKind(Enum):
    STUDENT_ID = auto()
    CANDIDATE_ID = auto()
    PLAIN_ID = auto()
    ACCOUNT = auto()
    EMAIL = auto()
    YEAR = auto()
    CLASS = auto()
    SEAT = auto()
    SERIAL = auto()
    FULL_NAME = auto()
    NAME = auto()
    FAMILY_NAME = auto()
    GIVEN_NAME = auto()
    ANSWER = auto()
    QUESTION = auto()
    PROMPT = auto()
    RIGHT_ANSWER = auto()
    STARTED = auto()
    FINISHED = auto()
    RATER = auto()
    SCORE = auto()
    TOTAL = auto()
    MEMBERSHIP = auto()
    OTHER = auto()


NUMBER = "(番号|no|number|num|id|コード|code|ナンバー?)"
# Matched in this order against `simplify(header)`.
WORDS = {
    HeaderKind.STUDENT_ID: (
        f"(学籍|学生|学生証|学修|生徒|児童|在籍|受講者|受講生|履修者|student|pupil|learner|matric(ulation)?){NUMBER}{{1,2}}"
        "|学籍|学番|sid|id(ナンバー?|番号|number)|sis(user)?id|orgdefinedid"
    ),
    HeaderKind.CANDIDATE_ID: f"(受験|受験者|受検|受検者|受験生|candidate|examinee|registration|roll){NUMBER}|id\\d",
    HeaderKind.PLAIN_ID: "id|識別子|identifier|(個人|整理|管理|答案|解答者|回答者|participant|answer|essay)(番号|id)",
    HeaderKind.ACCOUNT: (
        "(ユーザー?|ログイン|アカウント|利用者|user|login|sislogin|account)(id|名|name)|アカウント|login"
    ),
    HeaderKind.EMAIL: "(電子|e|学校の?|大学の?)?(メール|mail)(アドレス|address)?",
    HeaderKind.YEAR: "学年|年|年次|year|yeargroup|gradelevel",
    HeaderKind.CLASS: "(学年|年)?(組|クラス|学級)名?|class|homeroom|hr",
    HeaderKind.SEAT: f"(出席|名簿|名列|座席|seat|attendance){NUMBER}|(学年|年)?(組|クラス)(出席)?番号?|番号?|number",
    HeaderKind.SERIAL: "no|連番|通し番号|通番|項番|index",
    HeaderKind.FULL_NAME: "(学生|生徒|児童|受験者|受講者|漢字)?(氏名|姓名)\\d?|(student|full|candidate)name",
    HeaderKind.NAME: (
        "(名前|なまえ|name)\\d?|(学生|生徒|児童|受験者|受講者|回答者|解答者|提出者)名?|student|displayname"
    ),
    HeaderKind.FAMILY_NAME: "姓|氏|名字|苗字|(last|family|sur)name",
    HeaderKind.GIVEN_NAME: "名|(first|given|fore)name",
    HeaderKind.ANSWER: (
        r"((設問|問題?|課題|q|question)\d+の?)?(学生の?|生徒の?|students?|記述式?|自由)?"
        r"(解答|回答|答案|答え?|本文|小論文|論文|作文|論述|記述|文章|レポート"
        r"|(オンライン)?テキスト|提出(内容|文)"
        r"|(answer|response|essay|submission)s?|(online|full)?text|body|transcription)"
        r"(文|欄|内容|本文|テキスト|text)?(\d*|[a-f一二三四五六七八九])"
    ),
    HeaderKind.QUESTION: (
        r"(設問|問題?|問い|質問|課題|大問|小問|q|question|prompt)[\d一二三四五六七八九]+|第[\d一二三四五]+[問回]"
    ),
    HeaderKind.PROMPT: "(設問|問題?|問い|課題|question|prompt)(名|番号|id|no|number|title)?",
    HeaderKind.RIGHT_ANSWER: r"(正解|正答|模範解答|解答例|(right|correct|model|reference)answer)\d*",
    HeaderKind.STARTED: "(受験)?開始(時刻|日時|時間)?|start(time|ed|edon|date)?",
    HeaderKind.FINISHED: (
        "タイムスタンプ|timestamp|(受験)?(完了|終了)(時刻|日時|時間)?|(提出|送信|回答|解答|更新)?(日時|時刻|日付?)"
        "|最終更新日時|completion(time|date)|completed|submitted(at|on)?|submission(time|date)|date|time|datetime"
        "|lastmodifiedsubmission"
    ),
    HeaderKind.RATER: "(採点者|評価者|評定者|rater|marker|grader)(名|name)?",
    HeaderKind.TOTAL: (
        "(合計|総合?|平均)(得?点|点数)?|(total|average|mean)(points|score)?|(文字|字|語)数|characters|length|words"
    ),
    HeaderKind.SCORE: (
        r"(得点|点数?|評点|評価|評定|成績|スコア|score|points|grade|mark|rating)[\d,]*|(理解力|論理性|妥当性|文[書章]力)"
        r"|comprehension|logic|validity|writing|(rater|採点者|評価者)\d|machine"
    ),
    HeaderKind.MEMBERSHIP: "ロール|role",
    HeaderKind.OTHER: (
        "(氏名|名前|姓|名)?(ふりがな|フリガナ|よみ(がな)?|ヨミ(ガナ)?|読み|カナ|かな|ローマ字|英語|英字)(氏名)?|性別|生年月日|住所|電話番号"
        "|(所属)?(学校|学部|学科|専攻|学部学科|コース|科目|授業|試験|グループ|班)(名|id|コード)?|所属|内部コースid|リンク情報|機関|部署"
        "|ステータス|状態|状況|出欠|提出(状況|回数|ファイル)?|(継続|所要|経過)時間|最終変更時刻|フォルダー?|(添付)?ファイル名?|言語|問題文|設問文"
        "|(.{0,12}(備考|メモ|コメント|講評|所見|フィードバック|フラグ)欄?|.{0,20}(notes?|comments?|feedback|remarks?|memo|flags?))\\d*"
        "|.{0,8}(タイトル|題名|title|question)|(決定|判定|減点)の?理由|reasonforthe(decision|deduction)"
        "|gender|sex|(date)?ofbirth|address|phone|school|department|institution|course|exam|section|groups?|status|state"
        "|timetaken|duration|lastmodified(time)?|attempt|file(name)?|folder|language|questiontext|unnamed\\d+"
    ),
}
PATTERNS = {meaning: re.compile(words) for meaning, words in WORDS.items()}

# The columns that quizzes add beside each question: "点数 - <question>", "<question> [Feedback]", "Q. 1 /5.00".
ABOUT_A_QUESTION = re.compile(
    r"^(点数|フィードバック|points|feedback) - |\[(スコア|フィードバック|score|feedback)\]$|^(q\.|問題) ?\d+ ?/ ?\d"
)
BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|【[^【】]*】|<[^<>]*>|(?<=.)(※|例:).*", re.DOTALL)
NUMBERING = re.compile(r"^(q|問|質問|設問)?\s*\d+\s*[.):、 ]\s*")
PUNCTUATION = re.compile(r"[\W_・]+")
POLITENESS = re.compile(
    r"^(あなたの|自分の|お|ご|(whatis|(please)?(enter|write|type|select))?your)"
    r"|(を|は)(.{0,12}(入力|記入|選択|選ん|教え|書[いき]|答え).{0,3}(ください|下さい|なさい|こと)?|何ですか)?$"
)
ASKS_FOR_ID = re.compile(r"(半角.{0,6}|\d+桁の)?(学籍|学生|学修|受験)番号([を下\d]|半角|全角|入力|記入).{0,40}")
REQUEST = re.compile(
    r"^(問|設問|q|question) ?\d+\W+(?!得点|点数|評[点価]|score|points)\w"
    r"|^\d{3,}: \D"  # Canvas puts its own number before each question.
    r"|[?。]|なさい|せよ|述べ|論じ|答えよ|書け|ください|下さい|とは|について|ですか|ますか|字(以内|程度)"
    r"|^\W*(\w{1,8}\W+)?(explain|describe|discuss|define|compare|summari[sz]e|what|why|how|which|who|write|give|list)\b"
)


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


def simplify(header: str) -> str:
    """A header without case, width, spacing or punctuation."""
    return PUNCTUATION.sub("", fold(header))


def meaning_of(header: str) -> HeaderKind | None:
    """None for a header that is no usual word, such as a form's question."""
    return _meaning_of(header if len(header) <= 200 else f"{header[:100]} {header[-30:]}")


@lru_cache(maxsize=4096)
def _meaning_of(header: str) -> HeaderKind | None:
    header = fold(header)
    if ABOUT_A_QUESTION.search(header):
        return HeaderKind.OTHER
    bare = BRACKETED.sub("", header).strip()
    polite = POLITENESS.sub("", simplify(NUMBERING.sub("", bare)))
    for wording in (simplify(header), simplify(bare), polite):
        for meaning, pattern in PATTERNS.items():
            # A question that happens to end in "feedback" is still a question.
            if pattern.fullmatch(wording) and not (meaning is HeaderKind.OTHER and is_request(wording)):
                return meaning
    if ASKS_FOR_ID.fullmatch(polite):
        return HeaderKind.STUDENT_ID
    # One header in two languages, "学籍番号 / Student ID", or followed by a hint, "学籍番号 半角7桁".
    first, *rest = re.split(r"\s*[/|\n]\s*|(?<=[^\x00-\x7f])[\s:]+|(?<=ください)。", bare, maxsplit=1)
    if rest and first and (opening := _meaning_of(first)):
        second = _meaning_of(rest[0]) if len(rest[0]) < 30 else None
        if opening in (second, HeaderKind.STUDENT_ID, HeaderKind.CANDIDATE_ID, HeaderKind.FULL_NAME):
            return opening
    return None


def is_request(header: str) -> bool:
    """Whether a header asks something, as the questions of a form do."""
    return bool(REQUEST.search(fold(header)))
