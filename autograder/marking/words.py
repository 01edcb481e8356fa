"""Words in a sentence that the reader could not place. One decision settles all who used them."""

from collections.abc import Hashable
from dataclasses import dataclass

from autograder.marking.screen import named
from autograder.marking.task import Desk, Done, ReplyError, solution_of
from autograder.notebook.outline import Entry
from autograder.notebook.unit import DECISIONS_FILE
from autograder.pages.render import counted
from autograder.questions.result import Result
from autograder.questions.sentences.decisions import (
    Decision,
    add_decision,
    list_decisions,
    undo_decision,
)
from autograder.questions.sentences.holds import Hold
from autograder.store.files import course_lock
from autograder.store.gradebook import Standing
from course.sentences.judging.judge import WHOLE_SENTENCE

MOST_SENTENCES = 3


@dataclass(frozen=True)
class Words:
    hold: Hold
    entry: Entry
    students: tuple[Standing, ...]
    results: tuple[Result, ...]

    @property
    def key(self) -> Hashable:
        return self.hold

    @property
    def topic(self) -> str:
        return "Words that were not understood"

    def show(self, desk: Desk, first: bool) -> None:
        screen, hold = desk.screen, self.hold
        if first:
            screen.say(
                f"A decision settles every answer with these words in this blank. It is kept in "
                f"{DECISIONS_FILE}, and applies to later submissions too.\n",
                "italic",
            )
        if hold.blank == WHOLE_SENTENCE:
            screen.say(f"{self.entry.title}: the blanks could not be found", "bold")
        else:
            screen.say(f"{self.entry.title}, blank {hold.blank}: “{hold.words}”", "bold")
        if "#" in hold.words and hold.blank != WHOLE_SENTENCE:
            screen.say("# stands for a number that is right.", "dim")
        screen.say(f"{counted(len(self.students), 'student')}: {named(self.students)}", "dim")
        sentences = {result.answer: self._blank_in(result) for result in self.results}
        for sentence, blank in list(sentences.items())[:MOST_SENTENCES]:
            screen.quote(sentence, stress=blank)
        model = solution_of(desk, self.entry)
        screen.say("The course's own answer:", "dim")
        screen.quote(
            " ".join(model.partition('"""')[2].partition('"""')[0].split()) or model, style="dim"
        )
        screen.say()
        screen.keys(
            *((reading[0], label[0].lower() + label[1:]) for label, reading in hold.choices()),
            ("= WORDS", f"r{hold.other_choice()[1:]} WORDS"),
            ("h", "score by hand instead"),
        )

    def _blank_in(self, result: Result) -> str:
        blanks = result.details.get("blanks")
        return f"[{blanks[self.hold.blank - 1]['text']}]" if blanks and self.hold.blank else ""

    def answer(self, desk: Desk, reply: str) -> Done:
        quick = {key: how for _, how in self.hold.choices() for key in (how, how[0])}
        if reply.lower() == "h":
            desk.by_hand.add(self.hold)
            said = "These will come up to be scored, after the words."
            return Done(said, lambda: desk.by_hand.discard(self.hold))
        if reply.lower() not in quick and not reply.startswith("="):
            letters = ", ".join(key for key in quick if len(key) == 1)
            raise ReplyError(f"Type {letters} or h, or = and the words to read in their place.")
        decision = self.hold.decide(quick.get(reply.lower(), reply[1:]))
        root = desk.folder.root
        with course_lock(desk.folder):
            before = list_decisions(root)
            add_decision(root, decision)
            replaced = set(before) - set(list_decisions(root))

        def undo() -> None:
            with course_lock(desk.folder):
                # Two groups can share a decision, and the earlier one still needs it.
                if decision not in before:
                    undo_decision(root, decision)
                for earlier in replaced:
                    add_decision(root, earlier)

        return Done(f"Saved: {in_words(decision)}.", undo)


def in_words(decision: Decision) -> str:
    plain = decision.reading in ("right", "wrong", "filler")
    reading = decision.reading if plain else f"read as “{decision.reading}”"
    place = f"blank {decision.blank} of " if decision.blank != WHOLE_SENTENCE else ""
    return f"in {place}{decision.question}, “{decision.words}” is {reading}"
