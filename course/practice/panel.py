"""Practice as one widget. The browser sends every box with each press, so none can be stale."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets

from course.practice import views

if TYPE_CHECKING:
    from course.practice.dealer import Practice


class PracticePanel(anywidget.AnyWidget):
    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    view: Any = traitlets.Dict().tag(sync=True)

    def __init__(self, practice: "Practice") -> None:
        super().__init__()
        self._practice = practice
        self._deal("")
        self.on_msg(lambda _widget, message, _buffers: self.press(**message))

    def press(self, action: str, typed: list[str], kind: str, turn: int) -> None:
        practice = self._practice
        if turn != self.view["turn"]:  # a second click, meant for the problem before
            return
        if action == "next":
            self._deal(kind)
        elif practice.problem is not self._problem:  # a plain cell has dealt another meanwhile
            self._show_problem(views.problem_page(practice.problem, came_back=False))
        elif action == "check":
            reply = practice.judge(typed)
            boxes = list(reply.boxes) or [reply.state] * len(typed)
            self._show(reply=views.reply_page(reply), state=reply.state, boxes=boxes)
        else:
            self._show(help=(practice.hint() if action == "hint" else practice.worked()).page)

    def _deal(self, kind: str) -> None:
        self._show_problem(self._practice.turn_to(kind))

    def _show_problem(self, page: str) -> None:
        self._problem = self._practice.problem
        page += views.boxes(self._problem)
        turn = self.view.get("turn", 0) + 1
        self._show(turn=turn, problem=page, reply="", help="", state="", boxes=[])

    def _show(self, **changed: object) -> None:
        records = self._practice.records()
        always = {
            "kinds": self._practice.pool.kinds,
            "tally": views.tally(records),
            "progress": views.progress_table(records),
            "warning": self._practice.warning(),
            # So that the browser hears of a reply that is the same as the last.
            "presses": self.view.get("presses", 0) + 1,
        }
        self.view = self.view | changed | always
