"""Perfect play in chess endings, solved on the spot.

>>> import matebase
>>> matebase.Tablebase().probe("8/8/1QK2kr1/8/8/8/8/8 w").best
['Kd5+', 'Qe3']
"""

from ._native import __version__
from .answers import Answer, Check, Counts, Found, Listed, Move, Proof, ProvedMove, Stats, SyzygyValue, Value
from .errors import (
    Error,
    InputError,
    InternalError,
    LimitError,
    MissingTableError,
    ProbeError,
    ResourceError,
    TableError,
)
from .maps import Correspondence, Map, MapSquare
from .tablebase import Tablebase, open_tablebase

__all__ = [
    "Answer",
    "Check",
    "Correspondence",
    "Counts",
    "Error",
    "Found",
    "InputError",
    "InternalError",
    "LimitError",
    "Listed",
    "Map",
    "MapSquare",
    "MissingTableError",
    "Move",
    "ProbeError",
    "Proof",
    "ProvedMove",
    "ResourceError",
    "Stats",
    "SyzygyValue",
    "TableError",
    "Tablebase",
    "Value",
    "__version__",
    "open_tablebase",
]
