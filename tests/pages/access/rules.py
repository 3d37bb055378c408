"""Who may use each URL. A new URL needs a line here."""

from tests.pages.access.world import ACCOUNTS, OF_A_CLASS

LOGGED_IN = set(ACCOUNTS)
EVERYONE = {*LOGGED_IN, "anonymous", "student", "other_student"}
ADMIN = {"admin"}
OWNER = {"admin", "teacher"}
TEACHER = {*OWNER, "co_teacher"}

RULES = [
    (EVERYONE, "", "login logout language connection healthz"),
    # Whoever holds the link.
    (EVERYONE, "", "welcome reset"),
    (EVERYONE, "rater", "join"),
    (EVERYONE, "student", "enter"),
    ({"student"}, "student", "home week picture"),
    (LOGGED_IN, "", "home account"),
    (ADMIN, "admin", "accounts account make_reset_link withdraw_invitation exports download demo"),
    (ADMIN, "admin", "status backup check_llm"),
    (TEACHER | {"outside_teacher"}, "teacher", "new_exam"),
    (TEACHER, "teacher", "exam add_reference edit_reference delete_reference rubric prompt_rubric scheme"),
    (TEACHER, "teacher", "add_prompt order_prompts prompt edit_prompt delete_prompt scoring_status trial start_trial"),
    (TEACHER | {"assistant"}, "teacher", "upload upload_template undo_import preview add_essay edit_essay texts"),
    (TEACHER | {"assistant"}, "teacher", "scans scan_part answer_sheets stack stack_progress manage_stack scan_areas"),
    (TEACHER | {"assistant"}, "teacher", "scan_pages imported_scans change_page page_picture"),
    (TEACHER | {"assistant"}, "teacher", "start_proofreading proofread"),
    (TEACHER | {"assistant", "rater", "other_rater", "third_reader"}, "rater", "scan"),
    (TEACHER, "teacher", "delete_essay promote"),
    (TEACHER, "teacher", "raters invite cancel_invitations mark_too add_colleague reassign change_duties remove_rater"),
    (TEACHER, "teacher", "withdraw_decision deduct anchor send_back keep_marks second_reader call_raters"),
    (TEACHER, "teacher", "essays essay gradebook agreement prompt_agreement methods pick_method answer_key"),
    (TEACHER, "teacher", "exports download sheets notes"),
    (TEACHER, "teacher", "settings lock unlock archive copy history"),
    (TEACHER, "teacher", OF_A_CLASS),
    (TEACHER, "teacher", "calibration calibration_papers calibration_remove open_marking cut_off refer final_check"),
    (TEACHER, "teacher", "team withdraw_link change_member disclosure disclosed history_download"),
    (TEACHER | {"observer"}, "teacher", "ranking ranking_workbook"),
    (OWNER, "teacher", "delete_exam hand_over"),
    (TEACHER, "rater", "decide"),
    (TEACHER | {"third_reader"}, "rater", "disputes third_reading"),
    (TEACHER | {"rater", "other_rater"}, "rater", "start pile phrases key_points"),
    ({"rater"}, "rater", "mark save"),
]

ALLOWED = {f"{app}:{name}".lstrip(":"): people for people, app, names in RULES for name in names.split()}
