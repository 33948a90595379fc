"""A reader written from docs/format.md alone must agree with `probe`."""

import io
import json
import random
import struct
from collections import Counter
from itertools import accumulate, product

import chess
import pytest
from xxhash import xxh3_64_intdigest as xxh3

from conftest import matebase

STEPS = [(1, 0), (8, 0), (0, 1), (0, 8)]


def read_model(stream):
    def starts():
        sums = [0, *accumulate((8 + b % 8) << (b // 8) for b in stream.read(16))]
        return [s + before * 32752 // sums[16] for s, before in enumerate(sums)]

    own, shared = int.from_bytes(stream.read(616), "little"), starts()
    return [starts() if own >> context & 1 else shared for context in range(4924)]


def read_row(data, row, rows):
    length, checksum = struct.unpack_from("<QQ", data, 32)
    models, end = data[48 : 48 + length], 48 + length + rows // 16
    assert xxh3(data[48:end], xxh3(data[:40], 0)) == checksum
    group = end + sum(struct.unpack_from(f"<{row // 64}I", data, 48 + length))
    lengths = struct.unpack_from("<64H", data, group)
    stored = data[group + 128 + sum(lengths[: row % 64]) :][: lengths[row % 64]]
    assert struct.pack("<Q", xxh3(stored[:-4], xxh3(models, xxh3(data[:32], 0)) ^ row))[:4] == stored[-4:]
    stream = io.BytesIO(models)
    return [read_model(stream) for _ in range(4)][2 * (2 * row // rows) :], stored[:-4]


def guess(known, dtm, word, bit):
    near, votes = [known[word - w, bit - b] for w, b in STEPS], [1] * 4
    for i, j in product((0, 1), (2, 3)):
        corner = known[word - STEPS[i][0], bit - STEPS[j][1]]
        votes[i] += 2 * (corner == near[j])
        votes[j] += 2 * (corner == near[i])
    pool = Counter()
    for (w, b), score, vote in zip(STEPS, near, votes, strict=True):
        change = dtm[word, bit] ^ dtm[word - w, bit - b] if dtm else 2
        pool[0 if change & 1 else score % 1024] += vote + 4 * (change == 0)
    (v0, g0), (v1, g1), (_, g2) = sorted([(v, g) for g, v in pool.items() if g] + [(0, 0)] * 3, reverse=True)[:3]
    d = 4 if dtm else 2
    far = 4 + sum(bound <= g1 + 14 - g0 for bound in (0, 8, 12, 16, 18, 22, 30))
    gap = min(g1, 1) if g1 < 4 else 2 if g0 < 4 else 3 if (g0 ^ g1) & 1 else far
    kind = 0 if g0 < 4 else 1 + g0 % 2 + 2 * (g0 >= 14) + 2 * (g0 >= 34)
    return [g0, g1, g2], ((v0 // d * 5 + min(v1 // d, 4)) * 12 + gap) * 7 + kind


def decode(models, code, legal):
    states, words = list(struct.unpack_from("<II", code)), [word for (word,) in struct.iter_unpack("<H", code[8:])]

    def symbol(starts):
        x = states.pop(0)
        s = max(s for s in range(16) if starts[s] <= x % 32768)
        x = (starts[s + 1] - starts[s]) * (x // 32768) + x % 32768 - starts[s]
        states.append(x if x >= 65536 else x * 65536 + words.pop(0))
        return s

    def metric(model, cells, dtm):
        known = Counter()
        for wave, first in product(range(127), (0, 32)):
            escapes = []
            for cell in ((word, wave - word) for word in range(first, first + 32) if (word, wave - word) in cells):
                guesses, context = guess(known, dtm, *cell)
                s = symbol(model[context])
                known[cell] = [*guesses, 1][s] if s < 4 else guesses[0] + 2 * s - (20 if s < 10 else 18)
                escapes += [cell] * (s == 4)
            for cell in escapes:
                m = dtm[cell] if dtm else 0
                e = 4620 + 19 * (min(m // 8, 7) * 2 + m % 2)
                high = symbol(model[e])
                middle = symbol(model[e + 1 + min(high, 1)])
                known[cell] = high * 256 + middle * 16 + symbol(model[e + 3 + middle])
        return known

    dtm = metric(models[0], legal, None)
    dtz = metric(models[1], {cell for cell in dtm if dtm[cell] >= 4}, dtm)
    assert (states, words) == ([65536] * 2, [])
    return dtm, dtz


def image(square, symmetry):
    square ^= 7 * (symmetry & 1) ^ 56 * (symmetry >> 1 & 1)
    return square % 8 * 8 + square // 8 if symmetry & 4 else square


@pytest.mark.parametrize(("name", "digits"), [("KQvKR", "rQ"), ("KRvKP", "Rp"), ("KBNvK", "NB")])
@pytest.mark.parametrize("turn", chess.COLORS)
def test_a_row_decodes_to_what_probe_says(tables, name, digits, turn):
    placed = random.Random(name).sample(range(8, 56), 2)
    symmetries = range(2 if "P" in name else 8)
    number = min(image(placed[0], symmetry) + 64 * image(placed[1], symmetry) for symmetry in symmetries)
    legal = {}
    for word, bit in product(range(64), repeat=2):
        board = chess.Board(None)
        squares = (word, bit, number % 64, number // 64)
        board.set_piece_map(dict(zip(squares, map(chess.Piece.from_symbol, "Kk" + digits), strict=True)))
        board.turn = turn
        if len(set(squares)) == 4 and not board.was_into_check():
            legal[word, bit] = board.fen()
    data = (tables / f"{name}.mtb").read_bytes()
    dtm, dtz = decode(*read_row(data, number + 4096 * (turn == chess.BLACK), 2 * 4096), legal)

    cells = list(legal)[::7]
    answers = matebase("probe", "--json", stdin="\n".join(legal[cell] for cell in cells).encode()).splitlines()
    for cell, answer in zip(cells, map(json.loads, answers), strict=True):
        read = [None, None] if dtm[cell] == 1 else [dtm[cell] - 5, (dtz[cell] - 4) // 2]
        assert read == [answer["dtm"], answer["dtz"]], legal[cell]
