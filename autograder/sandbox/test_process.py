"""The trusted process as the grader drives it: run a test cell, and pass its questions on."""

from collections.abc import Callable, Iterable

from autograder.sandbox.child import Child, EndedError
from autograder.sandbox.janitor import has_ended
from autograder.sandbox.launcher import Launcher, LaunchError
from autograder.sandbox.wire import Call, Calls, Fetch, Message, RunTest, Stopped, TestDone


class TestProcess:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._child: Child | None = None

    def run(
        self,
        source: str,
        answer: Callable[[Fetch | Call], Message],
        not_right: Iterable[str],
        *,
        first: bool,
    ) -> TestDone:
        """Run a test. The `first` of a notebook forgets what the tests before it found."""
        if self._child and has_ended(self._child.process):
            self.close()
        child = self._child = self._child or self._launcher.tests()
        allowed = self._launcher.limits.test_seconds
        deadline = child.seconds_used + allowed
        messages: list[Message] = [RunTest(source, sorted(not_right), first)]
        try:
            while True:
                reply = child.ask(messages, Fetch | Calls | TestDone, deadline - child.seconds_used)
                if isinstance(reply, TestDone):
                    return reply
                messages = []
                requests: Iterable[Fetch | Call] = (
                    reply.each if isinstance(reply, Calls) else [reply]
                )
                for request in requests:
                    messages.append(answer(request))
                    if isinstance(messages[-1], Stopped):
                        break
        except EndedError as ended:
            self.close()
            if self._launcher.server_died():
                raise LaunchError("the server has died") from ended
            slow = f"it did not finish within {allowed:g} seconds"
            return TestDone([], slow if ended.limit else "its process died")
        except BaseException:
            self.close()  # it is waiting for an answer that will not come
            raise

    def close(self) -> None:
        if child := self._child:
            self._child = None
            self._launcher.end(child)
