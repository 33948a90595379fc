"""Why there is no answer. Each message names the cause and, where there is one, the cure."""


class Error(Exception):
    """The base of all of Matebase's exceptions."""


class InputError(Error, ValueError):
    """A position is unreadable or illegal, or an argument is wrong."""


class LimitError(Error):
    """The position or the material is larger than can be solved or proved."""


class MissingTableError(LimitError):
    """The ending has not been built, and has six men or may not be solved."""


class TableError(Error):
    """A table file is damaged or of a later release, or cannot be read or written."""


class ResourceError(Error):
    """The work does not fit in the memory or on the disk."""


class InternalError(Error):
    """A fault in Matebase itself."""
