"""Ask about words in a sentence that the reader could not place."""

from autograder.console.desk import Desk, Done, ReplyError
from autograder.console.screen import named
from autograder.marking.pending import Words, model_sentence
from autograder.marking.settle import decide_words
from autograder.notebook.unit import DECISIONS_FILE
from autograder.pages.render import counted
from autograder.questions.result import Result
from course.sentences.judging.judge import WHOLE_SENTENCE

MOST_SENTENCES = 3


class AskWords(Words):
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
        screen.say("The course's own answer:", "dim")
        screen.quote(model_sentence(desk.source, self.entry), style="dim")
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
        settled = decide_words(desk.folder, self.hold, quick.get(reply.lower(), reply[1:]))
        return Done(settled.said, settled.undo)
