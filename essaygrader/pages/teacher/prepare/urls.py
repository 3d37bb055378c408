from django.urls import path

from essaygrader.pages.teacher.prepare import exams, prompts, references, rubric, scheme, scoring

urlpatterns = [
    path("exams/new/", exams.new_exam, name="new_exam"),
    path("exams/<int:exam_id>/", exams.overview, name="exam"),
    path("exams/<int:exam_id>/references/new/", references.add, name="add_reference"),
    path("references/<int:reference_id>/", references.edit, name="edit_reference"),
    path("references/<int:reference_id>/delete/", references.delete, name="delete_reference"),
    path("exams/<int:exam_id>/prompts/new/", prompts.add, name="add_prompt"),
    path("exams/<int:exam_id>/prompts/order/", prompts.order, name="order_prompts"),
    path("prompts/<int:prompt_id>/", prompts.show, name="prompt"),
    path("prompts/<int:prompt_id>/edit/", prompts.edit, name="edit_prompt"),
    path("prompts/<int:prompt_id>/delete/", prompts.delete, name="delete_prompt"),
    path("exams/<int:exam_id>/rubric/", rubric.exam_rubric, name="rubric"),
    path("prompts/<int:prompt_id>/rubric/", rubric.prompt_rubric, name="prompt_rubric"),
    path("prompts/<int:prompt_id>/scheme/", scheme.edit, name="scheme"),
    path("prompts/<int:prompt_id>/scoring/", scoring.status, name="scoring_status"),
    path("prompts/<int:prompt_id>/trial/", scoring.trial, name="trial"),
    path("prompts/<int:prompt_id>/trial/new/", scoring.start_trial, name="start_trial"),
]
