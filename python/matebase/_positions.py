"""Hands a position to the native module: text in any form that the command reads, or a python-chess `Board`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from ._native import Game, check_variant
from .errors import InputError, _warn

if TYPE_CHECKING:
    from ._native import _Board


class Board(Protocol):
    """A `chess.Board`, named so that python-chess need not be installed."""

    def clean_castling_rights(self) -> int: ...
    def has_legal_en_passant(self) -> bool: ...


Position: TypeAlias = str | Board

# The native module counts in 32 bits.
COUNTS_END = 1 << 32


def read(position: Position) -> Game | _Board:
    """The position alone, with no history."""
    if isinstance(position, str):
        return _read_text(position)
    return _read_board(position)


def read_with_history(position: Any) -> Game:
    """The position with its history: a text's `moves`, or a board's moves since the last capture or pawn move."""
    if isinstance(position, str):
        return _read_text(position)
    now = _read_board(position)
    earlier = []
    if plies := min(len(position.move_stack), position.halfmove_clock):
        board = position.copy(stack=plies)
        for _ in range(plies):
            board.pop()
            earlier.append(_read_board(board))
    return Game.from_boards(earlier[::-1], now)


def read_at_clock_0(position: Any) -> Game | _Board:
    """Refuses what python-chess's tablebases refuse: a right to castle, even a void one, and a side with no king."""
    fields: Game | _Board
    if isinstance(position, str):
        fields = _read_text(position).at_clock_0()
        is_plain = fields.is_plain()
    else:
        fields = _read_board(position, with_counts=False)
        is_plain = not position.castling_rights and position.kings.bit_count() == 2
    if not is_plain:
        raise InputError("the position must have two kings and no castling rights; `value` needs neither")
    return fields


def _read_text(text: str) -> Game:
    game, notes = Game.from_text(text)
    for note in notes:
        _warn(note)
    return game


def _read_board(board: Any, with_counts: bool = True) -> _Board:
    try:
        variant = board.uci_variant
    except AttributeError:
        raise TypeError(f"a position is a str or a chess.Board, not {type(board).__name__}") from None
    if variant != "chess":
        check_variant(variant)
    clock, number = (board.halfmove_clock, board.fullmove_number) if with_counts else (0, 1)
    if with_counts and not (0 <= clock < COUNTS_END and 0 <= number < COUNTS_END):
        raise InputError(f"no game has a clock of {clock} at move {number}")
    return (
        (board.kings, board.queens, board.rooks, board.bishops, board.knights, board.pawns),
        board.occupied_co[True],
        bool(board.turn),
        board.castling_rights and board.clean_castling_rights(),
        board.ep_square if board.ep_square and board.has_legal_en_passant() else None,
        clock,
        number,
    )
