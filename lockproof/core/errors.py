"""The ways in which a command or a check stops short of a verdict."""


class InputError(Exception):
    """The user's input is at fault. The command exits with 2."""


class ToolMissingError(Exception):
    """A tool cannot be had. Its checks are `not-run`; the message says how to get it."""


class ToolError(Exception):
    """A tool failed, or its output was not understood. The check's verdict is `error`."""


class LimitError(Exception):
    """A check ran out of time, memory or bound. Its verdict is `unknown`."""
