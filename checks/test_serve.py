"""`serve` on a small machine."""

from test_lichess import ask, serving


def test_five_men_are_solved_in_a_gigabyte_of_address_space(tmp_path):
    with serving("--tables", tmp_path, "--threads", "2", limit=1_000_000) as address:
        assert ask(address, "standard?fen=8/8/1QK2kr1/8/8/8/8/8_w")["dtm"] == 45
        lucena = ask(address, "board/position?solve=5&fen=1K1k4/1P6/8/8/8/8/r7/2R5_w")
        assert (lucena["unsolved"], lucena["solved"]["dtm"]) == (None, 41)
