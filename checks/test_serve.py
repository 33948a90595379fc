"""`serve` on a small machine."""

from contextlib import ExitStack
from http.client import HTTPConnection

from test_lichess import ask, connect, serving

UPLOAD = b"POST /board/games HTTP/1.1\r\nHost: localhost\r\nContent-Length: 8388608\r\n\r\n"
ROOK = "standard?fen=k7/8/2K5/8/8/8/8/7R"


def test_five_men_are_solved_in_a_gigabyte_of_address_space(tmp_path):
    with serving("--tables", tmp_path, "--threads", "2", limit="-v 1000000") as address:
        assert ask(address, "standard?fen=8/8/1QK2kr1/8/8/8/8/8_w")["dtm"] == 45
        lucena = ask(address, "board/position?solve=5&fen=1K1k4/1P6/8/8/8/8/r7/2R5_w")
        assert (lucena["unsolved"], lucena["solved"]["dtm"]) == (None, 41)


def test_connections_leave_descriptors_for_the_tables():
    with serving(limit="-n 256") as address, ExitStack() as crowd:
        first = HTTPConnection(address.split("/")[2], timeout=60)
        first.connect()
        for _ in range(270):
            crowd.enter_context(connect(address))
        first.request("GET", f"/{ROOK}")
        assert first.getresponse().status == 200


def test_a_soft_limit_on_descriptors_costs_no_connections():
    with serving(limit="-S -n 256") as address, ExitStack() as crowd:
        clients = [crowd.enter_context(connect(address)) for _ in range(270)]
        assert ask(address, ROOK)["dtm"] == 3
        clients[0].sendall(f"GET /{ROOK} HTTP/1.0\r\n\r\n".encode())
        assert b" 200 " in clients[0].recv(100)


def test_unfinished_uploads_are_refused_or_dropped():
    with serving() as address, ExitStack() as crowd:
        clients = [crowd.enter_context(connect(address)) for _ in range(60)]
        for client in clients:
            client.sendall(UPLOAD + b" " * 500_000)
        assert ask(address, ROOK)["dtm"] == 3
        statuses = [client.makefile("rb").read().split()[1] for client in clients]
        assert sorted(statuses) == [b"408"] * 3 + [b"503"] * 57
