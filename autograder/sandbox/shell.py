"""IPython's shell, made to behave like a notebook's kernel and to keep what a cell shows."""

# IPython's methods are not annotated.
# mypy: allow-untyped-calls

import base64
import io
import re
import sys
import time
import traceback
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any, Literal

from IPython.core.display import TextDisplayObject
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.formatters import DisplayFormatter
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from msgspec.structs import replace
from traitlets.config import Config

from autograder.sandbox.namespace import Namespace, listed
from autograder.sandbox.outputs import Collector
from autograder.sandbox.wire import CellDone, Output
from course.check.calls import names_in_code
from course.data_files import DataError
from course.versions.one_sided import allowed_elsewhere

NO_SHELL = "[Shell commands are not run during grading.]"
_IMAGES = ("image/png", "image/jpeg")
_INSTALLERS = ("pip", "conda", "mamba", "micromamba", "uv")
_FRAMES_SHOWN = 10
_ESCAPE = re.compile(r"[%!?]|^\s*[,;/]")  # all of IPython's own syntax has one
# A library or file that is not here, something out of bounds, or `input()` with nobody there.
_UNAVAILABLE = (ImportError, OSError, DataError, EOFError)
UNAVAILABLE_IN_CALL = ("ModuleNotFoundError", "ImportError", "FileNotFoundError", "PermissionError")


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: "NotebookShell", kind: Literal["stdout", "stderr"]) -> None:
        self._shell, self._kind = shell, kind

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._shell.collector.write(self._kind, text)
        return len(text)

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Stay open for the next cell."""


class _Publisher(DisplayPublisher):
    def publish(self, data: Any, *_: Any, **__: Any) -> None:
        NotebookShell.instance().keep("display", data)

    def clear_output(self, wait: bool = False) -> None:
        NotebookShell.instance().collector.clear()


class _ResultHook(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        NotebookShell.instance().keep("result", format_dict)

    def finish_displayhook(self) -> None:
        self._is_active = False


class _Formatter(DisplayFormatter):
    def format(self, obj: Any, *rest: Any, **options: Any) -> Any:
        shell = NotebookShell.instance()
        if type(obj).__module__ == "matplotlib.figure":
            shell.figure = obj if any(axes.has_data() for axes in obj.axes) else shell.figure
            if shell.in_second_run:  # where nobody sees it
                return {"text/plain": repr(obj)}, {}
        return ({}, {}) if shell.quiet else super().format(obj, *rest, **options)


class _Transformer(TransformerManager):
    def do_token_transforms(self, lines: Any) -> Any:
        """Tokenizing takes longer than most cells do, and plain Python has no need of it."""
        return super().do_token_transforms(lines) if any(map(_ESCAPE.search, lines)) else lines


class NotebookShell(InteractiveShell):
    _streams: tuple[Any, Any]
    names = Namespace()
    collector = Collector()
    in_second_run = quiet = False
    _lacking: dict[str, str] = {}  # the names that need the student's own machine, and why
    figure: Any = None  # the last that this cell showed

    def init_display_formatter(self) -> None:
        self.display_formatter = _Formatter(parent=self)

    @classmethod
    def start(cls, folder: Path) -> "NotebookShell":
        folder.mkdir(exist_ok=True)
        shell: Any = cls.instance(
            config=Config({"HistoryManager": {"enabled": False}}),
            ipython_dir=str(folder),
            user_ns=cls.names,
            input_transformer_manager=_Transformer(),
            display_pub_class=_Publisher,
            displayhook_class=_ResultHook,
        )
        # Only text and pictures are kept, so HTML is not made, and Markdown shows as its source.
        formatter = shell.display_formatter
        formatter.active_types = ["text/plain", *_IMAGES]
        formatter.formatters["text/plain"].for_type(
            TextDisplayObject, lambda shown, printer, _: printer.text(str(shown.data))
        )
        for name in _INSTALLERS:
            shell.register_magic_function(lambda line: print(NO_SHELL), "line", name)
        # Reloading would try to read the grader's modules before every cell.
        shell.extension_manager.loaded.add("autoreload")
        shell.register_magic_function(lambda line: None, "line", "autoreload")
        shell._streams = _Stream(shell, "stdout"), _Stream(shell, "stderr")
        return cls.instance()

    def run(self, source: str) -> CellDone:
        self._unavailable, self._unbound, self.figure = "", set[str](), None
        self.names.begin_cell()
        began = self._statement_began = time.monotonic()
        with redirect_stdout(self._streams[0]), redirect_stderr(self._streams[1]):
            result = self.run_cell(source, store_history=True)
        error = result.error_before_exec or result.error_in_exec
        lead = self._statement_began - began
        done = replace(self.names.end_cell(), outputs=self.collector.take(), lead_seconds=lead)
        done = replace(done, unavailable=self._unavailable, unbound=listed(self._unbound))
        if error is None:
            return done
        frames = traceback.walk_tb(error.__traceback__)
        line = next((line for frame, line in frames if frame.f_globals is self.names), 0)
        done = replace(done, error_line=line, other_version=allowed_elsewhere(error))
        traceback.clear_frames(error.__traceback__)  # they may hold what filled the memory
        name = "SyntaxError" if isinstance(error, SyntaxError) else type(error).__name__
        text = error.msg if isinstance(error, SyntaxError) else error
        return replace(done, error=name[:100], error_text=str(text)[:200])

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        """IPython compiles a cell once more to find out."""
        may_wait = "await" in raw_cell or "async" in raw_cell
        return may_wait and super().should_run_async(raw_cell, **options)

    def forget(self) -> None:
        self.reset(new_session=True)

    def keep(self, kind: Literal["display", "result"], bundle: Mapping[str, Any]) -> None:
        image = next((bundle[mime] for mime in _IMAGES if mime in bundle), b"")
        content = base64.b64decode(image) if isinstance(image, str) else bytes(image)
        self.collector.add(Output(kind, str(bundle.get("text/plain", "")), content))

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        """Run one statement. If it failed only because this is not the student's machine, go on."""
        self._statement_began = time.monotonic()
        failed = await super().run_code(code_obj, result, async_=async_)
        causes = _causes(result.error_in_exec) if failed and result else ()
        if lacking := next(filter(None, map(self._what_is_lacking, causes)), ""):
            self._unavailable, result.error_in_exec = lacking, None
            loads_code = {("*",), "run", "exec"} & {*code_obj.co_consts, *code_obj.co_names}
            self._unbound.update(names_in_code(code_obj, "STORE_NAME"), "*" * bool(loads_code))
            self._lacking |= dict.fromkeys(self._unbound, lacking)
            return False
        return bool(failed)

    def _what_is_lacking(self, error: BaseException) -> str:
        if isinstance(error, _UNAVAILABLE):
            return f"{type(error).__name__}: {error}"[:200]
        return self._lacking.get(error.name or "", "") if isinstance(error, NameError) else ""

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        """Show the student's own frames, as plain text."""
        if (error := (exc_tuple or sys.exc_info())[1]) is None:
            return
        stack = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in stack if frame.filename.startswith("<ipython-input")]
        lines = [f"line {frame.lineno}, in {frame.name}: {frame.line}\n" for frame in own]
        lines = [*lines[-_FRAMES_SHOWN:], *traceback.format_exception_only(error)]
        self.collector.add(Output("error", "".join(lines).rstrip()))

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def system(self, cmd: str) -> None:
        """Stand in for `!command`, and for the magics that run one."""
        print(NO_SHELL)

    system_piped = system_raw = system

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        print(NO_SHELL)
        return SList() if split else ""

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        """Draw inline, whichever window or widget was asked for."""
        return super().enable_matplotlib("inline")

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def ask_exit(self) -> None:
        pass

    def init_virtualenv(self) -> None:
        pass

    def _format_exception_for_storage(self, *_: Any, **__: Any) -> dict[str, Any]:
        """IPython would colour a whole traceback for its history, which is off."""
        return {}

    def _tee(self, channel: str) -> AbstractContextManager[None]:  # type: ignore[override]
        """IPython would keep a copy of everything that is printed, without a limit."""
        return nullcontext()


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(10):  # the chain can be a loop
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__
