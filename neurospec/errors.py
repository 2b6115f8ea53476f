"""The two ways in which neurospec declines to answer. Anything else raised is a bug."""


class InputError(ValueError):
    """The input is wrong or ambiguous. The message names the cause; the command exits with 2."""


class OutOfReach(Exception):
    """The question is sound but costs more than is allowed. The command exits with 3."""
