"""Ask about one task after another, with undo. Every decision is saved as it is made."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from autograder.console.desk import Asking, Desk, Done, ReplyError
from autograder.console.words import AskWords
from course.errors import CourseError

_KEYS = (("Enter", "skip"), ("n", "next question"), ("u", "undo"), ("q", "quit"))


@dataclass
class Session:
    """`find` lists what waits now, and `regrade` applies the decisions about words."""

    desk: Desk
    find: Callable[[], list[Asking]]
    regrade: Callable[[], None]
    must_regrade: bool = False
    _queue: list[Asking] = field(default_factory=list)
    _passed: set[Hashable] = field(default_factory=set)  # not to be found anew after regrading
    _history: list[tuple[list[Asking], Callable[[], object]]] = field(default_factory=list)
    _seen: Counter[str] = field(default_factory=Counter)
    _topic: str = ""

    def run(self, tasks: list[Asking]) -> None:
        """Go on until nothing is left, or `q`. The end of the input raises EOFError."""
        self._queue = tasks
        while True:
            self._catch_up()
            if self._queue:
                self._show(self._queue[0])
            elif self._history:
                self.desk.screen.heading("That was the last")
                self.desk.screen.keys(("Enter", "finish"), ("u", "undo"))
            else:
                return
            if not self._converse():
                return

    def _catch_up(self) -> None:
        """Regrade once for a whole run of decisions about words, since it takes seconds."""
        if self.must_regrade and not (self._queue and isinstance(self._queue[0], AskWords)):
            self.regrade()
            self.must_regrade = False
            asked_for = [task for task in self._queue if task.key in self._passed]
            self._queue = asked_for + [task for task in self.find() if task.key not in self._passed]

    def _show(self, task: Asking) -> None:
        place = self._seen[task.topic] + 1
        total = self._seen[task.topic] + sum(each.topic == task.topic for each in self._queue)
        self.desk.screen.heading(f"{task.topic} · {place} of {total}")
        task.show(self.desk, first=task.topic != self._topic)
        self.desk.screen.keys(*_KEYS)
        self._topic = task.topic

    def _converse(self) -> bool:
        """Ask until a reply can be used, and say whether to go on."""
        screen = self.desk.screen
        while True:
            reply = screen.ask()
            try:
                return self._obey(reply)
            except CourseError as error:
                if screen.scripted:
                    # Asking again would hand each later line to the wrong answer.
                    raise CourseError(f"Stopped at the reply {reply[:40]!r}. {error}") from error
                screen.say(str(error), "red")

    def _obey(self, reply: str) -> bool:
        word = reply.lower()
        if word in ("u", "undo"):
            self._undo()
        elif word in ("q", "quit") or (word == "" and not self._queue):
            return False
        elif not self._queue:
            raise ReplyError("Nothing is left to decide.")
        elif word in ("", "s", "skip"):
            self._skip(self._queue[:1])
        elif word in ("n", "next"):
            self._skip([each for each in self._queue if each.topic == self._queue[0].topic])
        else:
            task = self._queue[0]
            self.must_regrade |= isinstance(
                task, AskWords
            )  # first, since Ctrl-C may come at any time
            self._record(task, task.answer(self.desk, reply))
        return True

    def _skip(self, tasks: list[Asking]) -> None:
        for task in tasks:
            self._leave(task)
        self._history.append((tasks, lambda: None))

    def _leave(self, task: Asking) -> None:
        self._queue.remove(task)
        self._passed.add(task.key)
        self._seen[task.topic] += 1

    def _record(self, task: Asking, done: Done) -> None:
        self._leave(task)
        if done.then:
            self._split(task, done.then)
        if done.undo:
            self._history.append(([task], done.undo))
        if done.said:
            self.desk.screen.say(done.said, "green")

    def _split(self, task: Asking, parts: Sequence[Asking]) -> None:
        self._queue[:0] = parts
        self._passed.update(part.key for part in parts)
        self._seen[task.topic] -= 1

        def join() -> None:
            self._queue = [each for each in self._queue if each not in parts]
            self._seen[task.topic] += 1

        self._history.append(([task], join))

    def _undo(self) -> None:
        if not self._history:
            raise ReplyError(
                "There is nothing to undo in this review. For earlier ones, see --undo and --again."
            )
        tasks, undo = self._history[-1]
        self.must_regrade |= isinstance(tasks[0], AskWords)
        undo()
        self._history.pop()
        self._queue[:0] = tasks
        self._seen[tasks[0].topic] -= len(tasks)
        self.desk.screen.say("Undone.", "green")
