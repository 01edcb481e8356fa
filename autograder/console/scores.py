"""Ask for a score: open questions, held code, and changed answers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from textwrap import shorten

from autograder.console.desk import Desk, Done, ReplyError
from autograder.console.screen import named
from autograder.marking.pending import Answers, has_more, solution_of
from autograder.marking.settle import Given, give_score
from autograder.notebook.rubric import read_rubric
from autograder.pages.feedback import question_asked
from autograder.pages.render import counted, number
from autograder.questions.reasons import Reason, cause
from autograder.store.gradebook import Mark, Seen

MOST_COMMENTS = 6
_NUMBER = r"\d+(?:[.,]\d+)?|[.,]\d+"
_SCORE = re.compile(rf"({_NUMBER})(?: ?/ ?({_NUMBER}))?[.,:;]?(?:\s+(.*))?", re.ASCII)


class AskScore(Answers):
    @property
    def topic(self) -> str:
        return f"{self.mark.entry.title} ({counted(self.mark.entry.points, 'point')})"

    def show(self, desk: Desk, first: bool) -> None:
        screen, mark, entry = desk.screen, self.mark, self.mark.entry
        if first:
            screen.say(question_asked(entry), "italic")
            if solution := solution_of(desk.source, entry):
                screen.say("The course's own answer:", "dim")
                screen.quote(solution, style="dim")
            screen.say()
        if rubric := _rubric(mark):
            screen.say("Rubric:", "dim")
            screen.quote(rubric, style="green")
            screen.say()
        same = f"{len(self.students)} identical answers: " if len(self.students) > 1 else ""
        screen.say(same + named(self.students), "bold")
        if problem := self.students[0].problem:
            screen.say(problem, "yellow")
        else:
            screen.quote(mark.answer.strip() or "(nothing was written)")
            if "(picture " in mark.answer:
                page = desk.folder.feedback(self.students[0].student, desk.unit)
                screen.path("Open this page to see the picture", f"{page.as_uri()}#q-{entry.name}")
            if has_more(mark):
                handed_in = desk.folder.submitted(self.students[0].student, desk.unit).parent
                screen.path("There is more to see in", handed_in)
            self._show_verdict(desk)
        if mark.hand_score is not None:
            screen.say(f"Given by hand before: {number(mark.hand_score)}.")
        if mark.comment:
            fate = "which a new score replaces" if mark.flagged else "kept unless you type another"
            screen.say(f"Comment, {fate}: {mark.comment}")
        screen.say()
        numbered = list(enumerate(desk.comments.get(entry.name, []), 1))
        for place, comment in numbered[-MOST_COMMENTS:]:
            screen.keys((f"SCORE #{place}", f"with “{shorten(comment, 70, placeholder=' …')}”"))
        screen.keys(*self._choices())

    def _show_verdict(self, desk: Desk) -> None:
        screen, mark, result = desk.screen, self.mark, self.mark.result
        if mark.flagged:
            screen.say(mark.cause, "yellow")
        if result is None:
            return
        if result.answer and result.answer.strip() not in mark.answer:
            screen.say("As graded:", "dim")
            screen.quote(result.answer)
        held = cause(result.reason, result.subject) if result.score is None else ""
        verdict = "Held" if result.score is None else f"The test gives {number(result.score)}"
        notes = [" ".join(note.message.split()) for note in result.notes]
        told = [held, *(["As it ran here:"] if held and notes else []), *notes]
        screen.say(" ".join([f"{verdict}.", *filter(None, told)]), "yellow")
        for name, code in self.wrong_answers_used():
            screen.say(f"Their `{name}`, which is scored on its own:", "dim")
            screen.quote(code)
        if result.reason is Reason.ADDED_LATER:
            screen.say(f"Give {number(mark.entry.points)}, and it costs nothing.")
        if result.our_fault:
            screen.say(
                f"This is not the student's doing. `regcourse grade {desk.unit}` tries again."
            )
        screen.path("With its output", desk.folder.feedback(self.students[0].student, desk.unit))

    def _choices(self) -> Iterable[tuple[str, str]]:
        yield "SCORE [COMMENT]", f"from 0 to {number(self.mark.entry.points)}"
        if self.mark.hand_score is not None:
            yield "k", "keep the earlier score"
        if self.mark.auto_score is not None:
            yield "t", "take the test's score"
        if len(self.students) > 1:
            yield "e", "score each separately"

    def answer(self, desk: Desk, reply: str) -> Done:
        mark, key = self.mark, reply.lower()
        # A comment on an answer that has since changed would mislead beside a new score.
        unsaid = "" if mark.flagged else None
        if key == "e" and len(self.students) > 1:
            return Done("", then=[replace(self, students=(each,)) for each in self.students])
        if key == "k" and mark.hand_score is not None:
            return self._give(desk, Given.as_before(mark))
        if key == "t" and mark.auto_score is not None:
            return self._give(desk, Given(None, unsaid))
        earlier = desk.comments.setdefault(mark.entry.name, [])
        score, comment = read_score(reply, mark.entry.points, earlier)
        done = self._give(desk, Given(score, comment or unsaid))
        if comment and comment not in earlier:
            earlier.append(comment)
        return done

    def _give(self, desk: Desk, given: Given) -> Done:
        students, seen = (
            [each.student for each in self.students],
            Seen(desk.marker, self.mark.as_of),
        )
        settled = give_score(desk.folder, desk.unit, students, self.mark.entry, given, seen)
        said = [settled.said]
        for why in dict.fromkeys(settled.refused.values()):
            others = [each for each in self.students if settled.refused.get(each.student) == why]
            said.append(f"Not saved for {named(others)}. {why}")
        return Done(" ".join(filter(None, said)), settled.undo)


def _rubric(mark: Mark) -> str:
    """Return the rubric with any changes that were made on the marking page."""
    items = [f"{counted(item.points, 'point')}: {item.text}" for item in mark.rubric]
    written = read_rubric(mark.entry.rubric)
    return "\n".join([*items, *written.guidance]) if items else mark.entry.rubric


def read_score(reply: str, points: float, earlier: Sequence[str] = ()) -> tuple[float, str]:
    """Read `1.5`, `1,5` or `1.5/2`, and then a comment or the `#N` of an earlier one."""
    typed = _SCORE.fullmatch(reply)
    if not typed:
        raise ReplyError(f"Type a score from 0 to {points:g}, then a space and any comment.")
    score, out_of = (float((each or str(points)).replace(",", ".")) for each in typed.group(1, 2))
    if score > points or out_of != points:
        raise ReplyError(f"This question is out of {points:g}.")
    comment = typed[3] or ""
    if re.fullmatch(r"[\d/.,½ ]+", comment):  # "1 1/2" is no score of 1 with a comment
        raise ReplyError("Type the score as one number, such as 1.5.")
    if again := re.fullmatch(r"#(\d{1,4})", comment):
        if not 1 <= int(again[1]) <= len(earlier):
            raise ReplyError(f"There is no comment {comment} on this question.")
        comment = earlier[int(again[1]) - 1]
    return score, comment
