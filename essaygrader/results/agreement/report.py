"""The agreement of one prompt or of a whole exam, axis by axis."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from essaygrader.exams.models import Prompt
from essaygrader.exams.rubric import Axis
from essaygrader.results.agreement.samples import MarkedEssay, Sample, by_prompt
from essaygrader.results.agreement.statistics import Pairing, full_statistics, further_pairs
from essaygrader.results.agreement.verdicts import Fitness, Verdict, verdict_on


@dataclass
class Section:
    """One axis, over the prompts that have it on the same scale."""

    slug: str
    label: str
    sample: Sample
    verdicts: dict[Prompt, Verdict]
    """Of each of those prompts alone."""
    compares_raters: bool

    @cached_property
    def verdict(self) -> Verdict:
        return verdict_on(self.sample)

    @cached_property
    def rows(self) -> list[Pairing]:
        first, raters, final = full_statistics(self.sample)
        return [first, raters, final] if self.compares_raters else [first, final]

    @cached_property
    def all_rows(self) -> list[Pairing]:
        return self.rows + further_pairs(self.sample)

    @property
    def could_change(self) -> bool:
        low, high = self.rows[0].statistics.interval or (0, 0)
        return self.verdict.fitness in (Fitness.MEETS, Fitness.SHORT) and low < self.verdict.needed < high

    @property
    def hidden_shortfalls(self) -> list[str]:
        """The prompts that fall short although all together do not."""
        if self.verdict.fitness is not Fitness.MEETS:
            return []
        return [prompt.label for prompt, verdict in self.verdicts.items() if verdict.fitness is Fitness.SHORT]


def sections_of(prompts: Sequence[Prompt], marked: Sequence[MarkedEssay]) -> list[Section]:
    """Prompts are pooled only where an axis has the same name and scale, and follows the same machine axis."""
    grouped = by_prompt(marked)
    alike: dict[tuple, dict[Prompt, Axis]] = defaultdict(dict)
    for prompt in prompts:
        for axis in prompt.compared_axes:
            alike[axis.key, axis.name, axis.low, axis.high, axis.follows][prompt] = axis
    names = Counter(name for _key, name, *_rest in alike)
    keys: set[str] = set()
    sections = []
    for axes in alike.values():
        first, axis = next(iter(axes.items()))
        slug = f"{axis.key}.{first.number}" if axis.key in keys else axis.key
        keys.add(axis.key)
        label = axis.name if names[axis.name] == 1 else f"{axis.name} ({', '.join(each.label for each in axes)})"
        pooled = Sample(axis, [essay for prompt in axes for essay in grouped[prompt.pk]])
        if len(axes) == 1:
            verdicts = {first: verdict_on(pooled)}
        else:
            verdicts = {prompt: verdict_on(Sample(axis, grouped[prompt.pk])) for prompt in axes}
        compares_raters = first.exam.is_marked_twice or any(essay.second for essay in pooled.marked)
        sections.append(Section(slug, label, pooled, verdicts, compares_raters))
    return sections


def by_key_point(prompt: Prompt, marked: Sequence[MarkedEssay]) -> list[tuple[Axis, list[Pairing]]]:
    """The machine against the first rater, and the two raters where there are two."""
    pairings = 2 if prompt.exam.is_marked_twice or any(essay.second for essay in marked) else 1
    return [(point, full_statistics(Sample(point, marked))[:pairings]) for point in prompt.scheme.key_points]
