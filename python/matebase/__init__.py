"""Perfect play in chess endings, solved on the spot.

>>> import matebase
>>> matebase.Tablebase().probe("8/8/1QK2kr1/8/8/8/8/8 w").best
['Kd5+', 'Qe3']
"""

from ._native import Tablebase, __version__
from .answers import Answer, Counts, Found, Listed, Move, Proof, ProvedMove, Stats, SyzygyValue, Value
from .errors import Error, InputError, InternalError, LimitError, MissingTableError, ResourceError, TableError

__all__ = [
    "Answer",
    "Counts",
    "Error",
    "Found",
    "InputError",
    "InternalError",
    "LimitError",
    "Listed",
    "MissingTableError",
    "Move",
    "Proof",
    "ProvedMove",
    "ResourceError",
    "Stats",
    "SyzygyValue",
    "TableError",
    "Tablebase",
    "Value",
    "__version__",
]
