"""Who may use each URL. A new URL needs a line here."""

from tests.access.world import ACCOUNTS

LOGGED_IN = set(ACCOUNTS)
EVERYONE = {*LOGGED_IN, "anonymous"}
ADMIN = {"admin"}
TEACHER = {"admin", "teacher"}

RULES = [
    (EVERYONE, "accounts", "login language"),
    (EVERYONE, "operations", "healthz"),
    # Whoever holds the link.
    (EVERYONE, "accounts", "welcome reset"),
    (EVERYONE, "marking", "join"),
    (LOGGED_IN, "", "home"),
    (LOGGED_IN, "accounts", "password logout"),
    (ADMIN, "", "demo"),
    (ADMIN, "accounts", "list account make_reset_link withdraw"),
    (ADMIN, "operations", "status backup"),
    (ADMIN, "results", "export_all download_all"),
    (TEACHER | {"outside_teacher"}, "exams", "new_exam"),
    (TEACHER, "exams", "exam add_reference edit_reference delete_reference"),
    (TEACHER, "exams", "add_prompt prompt edit_prompt delete_prompt add_essay edit_essay delete_essay promote"),
    (TEACHER, "uploads", "essays template preview"),
    (TEACHER, "marking", "raters invite cancel_invitations mark_too add_colleague reassign change_duties remove_rater"),
    (TEACHER, "marking", "rubric prompt_rubric history settings lock unlock archive copy delete"),
    (TEACHER, "marking", "decide withdraw_decision deduct anchor send_back keep_marks"),
    (TEACHER | {"third_reader"}, "marking", "disputes third_reading"),
    (TEACHER | {"rater", "other_rater"}, "marking", "start pile phrases"),
    ({"rater"}, "marking", "mark save"),
    (TEACHER, "autoscore", "status trial start_trial"),
    (TEACHER, "results", "prompt essay gradebook sheets key_points exports download"),
    (TEACHER, "agreement", "exam prompt methods pick_method answer_key second_reader call_raters"),
]

ALLOWED = {f"{app}:{name}".lstrip(":"): people for people, app, names in RULES for name in names.split()}
