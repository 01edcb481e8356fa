"""The trusted process: run the instructor's test cells, and ask the grader for the answers.

It lives across submissions, so the reference fits are made once.
"""

import os
import traceback
import warnings
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from autograder.sandbox import packing
from autograder.sandbox.wire import Call, Calls, Channel, Fetch, RunTest, Stopped, TestDone, Value
from course.check import workspace
from course.check.answers import Answer, Missing, Outcome
from course.data_files import FOLDER_NAME, DataError

_FILE_NAME = "<test cell>"


class RemoteWorkspace(workspace.Workspace):
    """A notebook that runs in another process."""

    def __init__(self, channel: Channel) -> None:
        super().__init__()
        self.shown: list[dict[str, Any]] = []
        self.fetched: dict[str, Answer] = {}  # by this test
        self._channel = channel

    def fetch(self, name: str) -> Answer:
        if name not in self.fetched:
            self.fetched[name] = self._fetch(name)
        return self.fetched[name]

    def _fetch(self, name: str) -> Answer:
        self._channel.send(Fetch(name))
        reply = self._channel.receive(Value)
        if reply.error:
            raise ValueError(f"reading `{name}` failed with {reply.error}")
        return packing.unpack_answer(reply.payload)

    def call(self, name: str, arguments: Sequence[object]) -> Outcome:
        return self.call_on_each(name, [arguments])[0]

    def call_on_each(self, name: str, cases: Sequence[Sequence[object]]) -> list[Outcome]:
        self._channel.send(Calls([Call(name, packing.pack_arguments(list(c))) for c in cases]))
        replies: list[Value | Stopped] = []
        for _ in cases:
            replies.append(self._channel.receive(Value | Stopped))
            if isinstance(replies[-1], Stopped):
                break
        return [_outcome(reply) for reply in replies]

    def show(self, bundle: Mapping[str, object], metadata: object = None) -> None:
        self.shown.append(dict(bundle))


def _outcome(reply: Value | Stopped) -> Outcome:
    if isinstance(reply, Stopped):
        return Outcome(Missing(), stopped=reply.reason, answers_called=reply.answers_called)
    if not reply.payload:  # it raised what no `except Exception` catches
        return Outcome(Missing(), error=reply.error or "an error")
    return packing.unpack_outcome(reply.payload)


def serve(channel: Channel, folder: Path) -> None:
    os.chdir(folder)
    # With this set, missing data is an error and never a download.
    os.environ["REGCOURSE_DATA"] = str(folder / FOLDER_NAME)
    warnings.simplefilter("ignore")
    notebook = RemoteWorkspace(channel)
    namespace: dict[str, Any] = {}
    while True:
        test = channel.receive(RunTest)
        if test.first:
            notebook, namespace = RemoteWorkspace(channel), {}
        notebook.not_right, notebook.shown, notebook.fetched = set(test.not_right), [], {}
        try:
            with workspace.using(notebook):
                exec(_compiled(test.source), namespace)
            channel.send(TestDone(notebook.shown))
        except (Exception, SystemExit) as error:
            channel.send(_failure(error))


@lru_cache(maxsize=256)
def _compiled(source: str) -> CodeType:
    python = TransformerManager().transform_cell(source)  # type: ignore[no-untyped-call]
    return compile(python, _FILE_NAME, "exec", dont_inherit=True)


def _failure(error: BaseException) -> TestDone:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f" on line {frame.lineno}" for frame in frames if frame.filename == _FILE_NAME]
    told = f"{type(error).__name__}{''.join(lines[:1])}: {error}".replace(
        f"{Path.cwd()}{os.sep}", ""
    )[:500]
    return TestDone([], told, bad_data=isinstance(error, DataError))
