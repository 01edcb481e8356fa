"""Ask about submissions that are held whole, such as a file that is not a notebook."""

from autograder.console.desk import Desk, Done, ReplyError
from autograder.console.scores import AskScore
from autograder.console.screen import named
from autograder.marking.pending import HeldFile
from autograder.marking.settle import give_zeros
from autograder.store.gradebook import Seen
from autograder.store.submitted import other_files


class AskFile(HeldFile):
    @property
    def topic(self) -> str:
        return "Submissions that could not be graded"

    def show(self, desk: Desk, first: bool) -> None:
        screen, place = desk.screen, desk.folder.submitted(self.student.student, desk.unit)
        screen.say(named([self.student]), "bold")
        screen.quote(self.student.problem)
        screen.say(
            "Ask for the notebook again and collect it, or put the right file in the place below. "
            f"Then run `regcourse grade {desk.unit}`."
        )
        screen.path("Its place", place)
        for path in other_files(place.parent) if place.parent.is_dir() else ():
            screen.path("Handed in", path)
        for path in sorted(place.parent.glob("candidates/*")):
            screen.path("Candidate", path)
        if place.with_name("candidates").is_dir():
            screen.say(f"To choose one: `regcourse collect {desk.unit} FILE --student {self.key}`.")
        screen.say()
        if self.student.marks:
            screen.keys(("h", "score each question by hand"), ("z", "give zero for all that waits"))

    def answer(self, desk: Desk, reply: str) -> Done:
        waiting = [mark for mark in self.student.marks if mark.awaiting]
        if not waiting or reply.lower() not in ("h", "z"):
            raise ReplyError("Type one of the letters above, or press Enter to leave it held.")
        if reply.lower() == "h":
            return Done("", then=[AskScore(mark, (self.student,)) for mark in waiting])
        settled = give_zeros(desk.folder, self.student, Seen(desk.marker, waiting[0].as_of))
        return Done(
            settled.said or f"Not saved. {settled.refused[self.student.student]}", settled.undo
        )
