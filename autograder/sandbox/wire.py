"""The messages between the grader and its processes: typed MessagePack, each after its length."""

import socket
import sys
from enum import StrEnum
from functools import cache
from typing import IO, Annotated, Any, Literal

import msgspec

from autograder.notebook.limits import MB, Limits

MAX_MESSAGE = 32 * MB
MAX_OUTPUTS = 500  # of one cell
Role = Literal["server", "student", "tests"]
MAX_NAMES = 2000
_Short = Annotated[str, msgspec.Meta(max_length=300)]
_Names = Annotated[list[_Short], msgspec.Meta(max_length=MAX_NAMES)]


class WireError(Exception):
    """The other process has gone, or has sent something that is not a message."""


class Message(msgspec.Struct, tag=True, frozen=True):
    pass


class StartUp(Message, frozen=True):
    """What a new process is told on its command line."""

    role: Role
    private: str  # a folder to keep from students even if it lies among the libraries
    tables: list[str]
    modules: list[str]  # that the unit imports
    scratch: str
    limits: Limits
    confined: bool


class Fork(Message, frozen=True):
    """Asks for a new process. It travels with that process's input and output."""

    role: Role
    libraries: tuple[str, ...] = ()  # to load first
    start_up: StartUp | None = None  # for a server
    processors: tuple[int, ...] = ()  # that a server keeps to

    def send(self, control: socket.socket, *pipes: int) -> None:
        if sys.platform != "win32":
            socket.send_fds(control, [encode(self)], pipes)


class Ready(Message, frozen=True):
    """A process's first message, sent before it has run anything of a student's."""

    pid: int
    data_problem: str = ""
    confinement_problem: str = ""  # if there is one, the process ends here


class Change(StrEnum):
    """What a cell did to a name that the set-up or a tested answer had filled."""

    NONE = ""
    EXTENDED = "extended"  # a table has other columns besides its own
    REORDERED = "reordered"  # a table has its own rows in another order
    REUSED = "reused"  # an answer's name holds another kind of thing
    CHANGED = "changed"


class RunCell(Message, frozen=True):
    source: str
    unless_defined: str = ""  # skip the cell if this name already holds something
    is_set_up: bool = False  # watch the names that it binds
    draws: str = ""  # the answer that its figure may stand for
    put_back: tuple[Change, ...] = ()  # undo these first, and render no figure
    quiet: bool = False  # nothing that it displays will be read


class UseModel(Message, frozen=True):
    """Run model answers apart from the student's names, and give one of them to the student."""

    name: str
    sources: list[str]


class Output(Message, frozen=True):
    kind: Literal["stdout", "stderr", "display", "result", "error"]
    text: str
    image: bytes = b""  # PNG or JPEG


class CellDone(Message, frozen=True):
    outputs: Annotated[list[Output], msgspec.Meta(max_length=MAX_OUTPUTS + 2)] = []
    error: _Short = ""  # the class of the exception that ended the cell
    error_text: _Short = ""
    error_line: int = 0  # of the cell, or 0 if none of it ran
    other_version: _Short = ""  # what in that error another version of a library allows
    unavailable: _Short = ""  # the error of a statement that needs the student's own machine
    unbound: _Names = []  # what such statements would have bound, with "*" for anything
    read: _Names = []  # before the cell bound them itself
    bound: _Names = []
    changes: Annotated[dict[_Short, Change], msgspec.Meta(max_length=MAX_NAMES)] = {}
    columns: _Names = []  # that it added to those tables, or changed
    tables: _Names = []  # those of the names that it read or bound that hold a DataFrame
    skipped: bool = False
    lead_seconds: Annotated[float, msgspec.Meta(ge=0)] = 0.0  # until its last statement began


class Fetch(Message, frozen=True):
    name: str
    tested: bool = False  # it is the answer under test, so watch its name from now on
    is_function: bool = False  # it should be one


class Call(Message, frozen=True):
    name: str
    arguments: bytes


class Calls(Message, frozen=True):
    """A test's calls go together, since each switch between processes takes time."""

    each: list[Call]


class Value(Message, frozen=True):
    """An answer or an outcome. The grader passes the payload on, and the test process checks it."""

    payload: bytes
    error: _Short = ""
    unavailable: _Short = ""
    other_version: _Short = ""
    read: _Names = []  # by a function that was fetched
    aliases: _Names = []
    fingerprint: _Short = ""
    rescued: bool = False  # the name has lost the function, or missed the figure


class Stopped(Message, frozen=True):
    """Stands in for the value of a call that ran into a limit."""

    reason: str
    answers_called: tuple[str, ...]


class RunTest(Message, frozen=True):
    source: str
    not_right: list[str]
    first: bool


class TestDone(Message, frozen=True):
    bundles: list[dict[str, Any]]
    error: str = ""  # may quote a key
    bad_data: bool = False


def encode(value: object) -> bytes:
    try:
        return msgspec.msgpack.encode(value, enc_hook=_built_in)
    except UnicodeEncodeError:
        plain = msgspec.to_builtins(value, builtin_types=[bytes], enc_hook=_built_in)
        return msgspec.msgpack.encode(_without_surrogates(plain))


def _built_in(value: object) -> object:
    """Convert the subclasses of built-in types that NumPy and pandas hand out."""
    for kind in (str, float, int):
        if isinstance(value, kind):
            return kind(value)
    raise TypeError(f"{type(value).__name__} is not plain data")


def _without_surrogates(value: object) -> object:
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, dict):
        return {_without_surrogates(key): _without_surrogates(v) for key, v in value.items()}
    if isinstance(value, list | tuple):
        return [_without_surrogates(item) for item in value]
    return value


@cache
def _decoder(expected: Any) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(expected)


class Channel:
    """A pair of pipes."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.reader, self.writer = reader, writer
        self.bytes_received = 0

    def send(self, *messages: Message) -> None:
        framed = b"".join(len(body).to_bytes(4) + body for body in map(encode, messages))
        try:
            self.writer.write(framed)
            self.writer.flush()
        except (OSError, ValueError) as error:
            raise WireError("the pipe is closed") from error

    def receive(self, expected: Any) -> Any:
        """Return the next message, which must be of this type or union of types."""
        try:
            size = int.from_bytes(self.reader.read(4))
            if not 0 < size <= MAX_MESSAGE:
                raise WireError("a message is too long" if size else "the pipe is closed")
            self.bytes_received += size + 4
            return _decoder(expected).decode(self.reader.read(size))
        except (OSError, ValueError, RecursionError, msgspec.DecodeError) as error:
            raise WireError("a message cannot be read") from error
