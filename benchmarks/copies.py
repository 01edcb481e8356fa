"""Count the honest answers and the disguised copies that are pointed out as close to the solutions.

    python -m benchmarks.copies

All the students are invented. Nothing is run or graded: only the answers' text is compared.
"""

import ast
import json
import random
import re
import tempfile
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from autograder.authoring.updating.carry_out import add_missing
from autograder.copying.matches import Comparer
from autograder.copying.published import Published, published
from autograder.invented.notebooks import choices
from autograder.store.folder import CourseFolder
from course.names import names_in, statements

ANSWERS = Path(__file__).parents[1] / "tests" / "answers"
ROUNDS = 50
Answers = Mapping[str, str]


def written(file: str, kind: str, unit: Published) -> Iterator[Answers]:
    rows = tomllib.loads((ANSWERS / file).read_text("utf-8"))
    for name in unit.solutions.keys() & rows.keys():
        yield from ({name: text} for text in rows[name][kind])


def messy(number: str) -> Iterator[Answers]:
    """Leave out the answers that a set does not list, since those are the model answers."""
    for path in sorted(ANSWERS.glob("messy-*.toml")):
        for student in tomllib.loads(path.read_text("utf-8"))["notebook"]:
            if f"{student['unit']:02}" == number:
                yield student.get("answers", {})


def invented(name: str) -> Iterator[Answers]:
    """Students who always take the invented answers, and never the model answer."""
    options, luck = choices(name), random.Random(0)
    for _ in range(ROUNDS):
        picked = {q: luck.choice([*o.right, *o.written] or [""]) for q, o in options.items()}
        yield {question: text for question, text in picked.items() if isinstance(text, str)}


def right_code(unit: Published) -> Iterator[Answers]:
    """Deal out the code sets' right answers, so that each is used at least once."""
    pools = defaultdict(list)
    for path in sorted(ANSWERS.glob("*.jsonl")):
        for row in map(json.loads, path.read_text("utf-8").splitlines()):
            if row["label"] == "right" and row["question"] in unit.solutions:
                pools[row["question"]].append(row["code"])
    for number in range(max(map(len, pools.values()), default=0)):
        yield {question: pool[number % len(pool)] for question, pool in pools.items()}


def renamed(code: str, kept: Mapping[str, object]) -> str:
    """Give the code's own variables other names, lay it out anew and add a comment."""
    own = sorted(names_in(*statements(code)).binds - kept.keys())
    tree = ast.Module(list(statements(code)), [])
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in own:
            node.id = f"thing{own.index(node.id)}"
    return f"# my answer\n{ast.unparse(tree)}"


def swapping(share: float) -> Callable[[str, random.Random], str]:
    return lambda text, luck: " ".join(
        "other" if luck.random() < share else w for w in text.split()
    )


def shuffled(text: str, luck: random.Random) -> str:
    sentences = re.split(r"(?<=[.:]) ", text)
    return " ".join(luck.sample(sentences, len(sentences)))


DISGUISES = {
    "sentences reordered": shuffled,
    "one word in ten changed": swapping(0.1),
    "one word in five changed": swapping(0.2),
    "one word in three changed": swapping(1 / 3),
}


def classes(name: str, unit: Published) -> Iterator[tuple[str, Iterator[Answers]]]:
    yield "honest: invented classes, with their own answers", invented(name)
    yield "honest: messy classes", messy(name[:2])
    yield "honest: right code", right_code(unit)
    for file in ("open-honest.toml", "open-honest-2.toml"):
        yield f"honest: {file}, own words", written(file, "own", unit)
        yield f"honest: {file}, from the lecture", written(file, "lecture", unit)
        yield f"copied: {file}, reworded", written(file, "rewritten", unit)
    prose = {e.name: unit.solutions[e.name][0] for e in unit.entries if e.is_open}
    code = {e.name: unit.solutions[e.name][0] for e in unit.entries if not e.is_open}
    yield "copied: a whole unit", iter([prose | code])
    yield "copied: all the code, renamed", iter([{q: renamed(c, code) for q, c in code.items()}])
    luck = random.Random(0)
    for how, disguise in DISGUISES.items():
        copies = [{q: disguise(text, luck)} for q, text in prose.items() for _ in range(ROUNDS)]
        yield f"copied: an open answer, {how}", iter(copies)


def measure() -> dict[str, tuple[int, int]]:
    """Return how many of each kind of student were pointed out, and of how many."""
    found, tried = Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        add_missing(folder := CourseFolder(Path(scratch)))
        for name in folder.units():
            if not name[:2].isdecimal():
                continue
            comparer = Comparer(unit := published(folder, name))
            for kind, students in classes(name, unit):
                for answers in students:
                    tried[kind] += 1
                    found[kind] += comparer.compare("someone", "", answers, set()) is not None
    return {kind: (found[kind], tried[kind]) for kind in sorted(tried, reverse=True)}


if __name__ == "__main__":
    for kind, (pointed_out, of) in measure().items():
        print(f"{pointed_out:4} of {of:4}  {kind}")
