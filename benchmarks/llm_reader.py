"""What a language model adds to `auto`, on the answers that a data folder's model-readings.jsonl has scores for.

    python -m benchmarks.llm_reader FOLDER... [--real] [--prompts N] [--adapter FILE]

A stand-in server replays those scores, and another guesses. With --real, the model of the settings reads instead.
"""

import json
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import click

from benchmarks.adapters import judging_with
from benchmarks.chat_server import Asked, Reply, serving
from essaygrader.environment import scoring_options
from scoring import Options, Prompt, Target, combine, measure
from scoring.agreement import qwk
from scoring.evaluation.folder import Question, read_folder
from scoring.llm.trust import check

AXIS = "comprehension"
KNOWN, SEEDS = 10, 10


def agreements(question: Question, options: Options) -> Iterator[tuple[int, float | None]]:
    """QWK with nothing marked, and on the rest with a random few marked."""
    prompt = Prompt(
        question.text, question.model_answers, question.reference_text, scale=question.scale, language=question.language
    )
    texts, finals = [each.text for each in question.answers], [each.final(AXIS) or 0 for each in question.answers]
    measurements = measure(prompt, texts, options=options)
    draws = range(SEEDS if len(texts) >= 2 * KNOWN else 0)
    for shown in [[], *(random.Random(seed).sample(range(len(texts)), KNOWN) for seed in draws)]:
        [results] = combine(prompt, texts, measurements, [Target(AXIS, question.scale, {i: finals[i] for i in shown})])
        rest = [index for index in range(len(texts)) if index not in shown]
        yield len(shown), qwk([finals[i] for i in rest], [results[i].score for i in rest])


def summary(questions: Sequence[Question], options: Options) -> str:
    found: dict[int, list[float]] = defaultdict(list)
    for question in questions:
        for known, kappa in agreements(question, options):
            found[known] += [] if kappa is None else [kappa]
    return ", ".join(f"{fmean(kappas):.3f} with {known} marked" for known, kappas in found.items())


def guess(asked: Asked) -> Reply:
    return asked.scoring(random.Random(asked.answer).random())


def stand_ins(questions: Sequence[Question], scores: Mapping[str, int], options: Options) -> Iterator[str]:
    def replay(asked: Asked) -> Reply:
        question = next(each for each in questions if each.text in asked.message)
        answer = next(each for each in question.answers if each.text == asked.answer)
        return {"scores": {AXIS: scores[answer.id]}}

    alone = (qwk(*zip(*[(a.final(AXIS), scores[a.id]) for a in each.answers], strict=True)) for each in questions)
    yield f"the replayed scores alone: {fmean(kappa for kappa in alone if kappa is not None):.3f}"
    for name, reply, reply_to_sample in [
        ("replayed", replay, Asked.by_labels),
        ("replayed, but failing the sample", replay, guess),
        ("guessing", guess, guess),
        ("guessing, but passing the sample", guess, Asked.by_labels),
    ]:
        with serving(reply) as server:
            server.reply_to_sample = reply_to_sample
            yield f"{name}: {summary(questions, replace(options, llm_url=server.url, llm_model=name))}"


@click.command()
@click.argument("folders", nargs=-1, required=True, type=Path)
@click.option("--real", is_flag=True, help="Ask the model that the settings name.")
@click.option("--prompts", type=int, help="Only the first so many prompts.")
@click.option("--adapter", type=Path, help="A judge that was not trained on these answers.")
def main(folders: Sequence[Path], real: bool, prompts: int | None, adapter: Path | None) -> None:
    if adapter:
        click.get_current_context().with_resource(judging_with(adapter))
    options = scoring_options()
    if real and not options.llm_url:
        raise click.UsageError("Set ESSAYGRADER_LLM_URL and ESSAYGRADER_LLM_MODEL.")
    for folder in folders:
        lines = (folder / "model-readings.jsonl").read_text(encoding="utf-8").splitlines()
        scores = {row["answer_id"]: row["score"] for row in map(json.loads, lines)}
        questions = [
            replace(question, answers=list(answers.values()))  # SAF has used a few ids twice.
            for question in read_folder(folder)
            if (answers := {answer.id: answer for answer in question.answers if answer.id in scores})
        ][:prompts]
        click.echo(
            f"{folder.name}: mean QWK of {len(questions)} prompts, {sum(len(q.answers) for q in questions)} answers"
        )
        click.echo(f"  auto alone: {summary(questions, replace(options, llm_url=None))}")
        if real:
            click.echo(f"  {check(questions[0].language, options, remember=True)}")
            click.echo(f"  {options.llm_model}: {summary(questions, options)}")
        else:
            for line in stand_ins(questions, scores, options):
                click.echo(f"  {line}")


if __name__ == "__main__":
    main()
