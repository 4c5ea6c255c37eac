"""No request buys unbounded work: not by waiting, not by leaving, and not past Ctrl-C."""

import asyncio
import json
import signal
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack
from unittest import mock
from urllib.parse import urlsplit

import pytest
from fastapi import HTTPException
from fastapi.testclient import TestClient

from solitaire_agents.hints import advisers
from solitaire_agents.players import searching
from solitaire_agents.search.budget import check_cutoff
from solitaire_env import Game
from solitaire_experiments.web import limits, routes
from solitaire_experiments.web.app import create_app
from solitaire_experiments.web.players import Players

PATIENCE = 120
HARD = {"game": "nationale", "number": 4764}
# The real server, whose work never ends unless it is dropped.
ENDLESS_SERVER = """
import math, os, sys, time
from solitaire_agents.search.budget import check_cutoff
from solitaire_experiments.cli import main
from solitaire_experiments.web import players, routes

def endless(*arguments, **options):
    os.write(1, b"began\\n")
    try:
        while True:
            check_cutoff()
            time.sleep(0.01)
    finally:
        os.write(1, b"dropped\\n")

routes.hint = routes.best_place = routes.solve = endless
routes.HINT_SECONDS = routes.SOLVER_SECONDS = math.inf
players.Players.warm_up = lambda self: None
sys.exit(main(["serve", "--port", "0", "--json"]))
"""


class Client:
    def __init__(self):
        self.gone = asyncio.Event()

    async def receive(self):
        await self.gone.wait()
        return {"type": "http.disconnect"}


def test_requests_that_are_out_of_time_are_still_answered(monkeypatch):
    monkeypatch.setattr(limits, "GRACE_SECONDS", PATIENCE)
    monkeypatch.setattr(routes, "HINT_SECONDS", -1)
    monkeypatch.setattr(routes, "SOLVER_SECONDS", -1)
    client, game = TestClient(create_app(Players())), Game.deal("nationale", 4764)
    for route, body in ("table/hint", HARD), ("hint", {"position": game.to_text()}):
        answer = client.post(f"/api/{route}", json=body | {"policy": "search"}).json()
        assert answer["move"] in game.legal_moves() and "time ran out" in answer["fallback"]
    cards = [move.card for move in game.legal_moves()]
    card = max(cards, key=cards.count)
    assert cards.count(card) > 1
    tap = client.post("/api/table/place", json=HARD | {"policy": "search", "card": card}).json()
    assert tap["move"] in game.legal_moves()
    assert client.post("/api/table/solve", json=HARD).json()["verdict"] == "unknown"
    assert client.post("/api/table/review", json=HARD).status_code == 429


def test_warming_up_reaches_the_rollouts_which_few_positions_need(monkeypatch):
    monkeypatch.setattr("solitaire_experiments.web.players.warm_up", lambda policy: None)
    advisers._loaded_adviser.cache_clear()
    with mock.patch.object(searching, "roll_out", wraps=searching.roll_out) as roll_out:
        Players().warm_up()
    assert roll_out.called


def test_waiting_counts_as_time(monkeypatch):
    class Clock:
        now = 0
        monotonic = classmethod(lambda cls: cls.now)

    monkeypatch.setattr(limits, "time", Clock)
    monkeypatch.setattr("solitaire_agents.search.budget.time", Clock)

    async def queue_up():
        lane, may_end = limits.Lane("hints", 1, seconds=PATIENCE), threading.Event()
        first = asyncio.create_task(lane.run(Client(), lambda: may_end.wait(PATIENCE)))
        second = asyncio.create_task(lane.run(Client(), check_cutoff))
        await asyncio.sleep(0)
        Clock.now = PATIENCE + 1
        may_end.set()
        await first
        with pytest.raises(HTTPException, match="cut short"):
            await second
        await lane.run(Client(), check_cutoff)

    asyncio.run(queue_up())


def test_a_client_that_leaves_the_queue_gives_up_its_place_and_costs_nothing():
    async def leave():
        lane, may_end, ran = limits.Lane("hints", 1, PATIENCE), threading.Event(), []
        first = asyncio.create_task(lane.run(Client(), lambda: may_end.wait(PATIENCE)))
        await asyncio.sleep(0)
        for _ in range(limits.MAX_WAITING + 1):
            client = Client()
            client.gone.set()
            with pytest.raises(HTTPException, match="cut short"):
                await lane.run(client, lambda: ran.append(True))
        may_end.set()
        assert await first and not ran

    asyncio.run(leave())


def test_a_request_that_gets_no_thread_in_time_is_refused(monkeypatch):
    async def wait_in_vain():
        lane, may_end = limits.Lane("hints", 1, PATIENCE), threading.Event()
        first = asyncio.create_task(lane.run(Client(), lambda: may_end.wait(PATIENCE)))
        await asyncio.sleep(0)
        monkeypatch.setattr(limits, "GRACE_SECONDS", 0.01 - PATIENCE)
        with pytest.raises(HTTPException, match="429"):
            await lane.run(Client(), int)
        assert not first.done()
        may_end.set()
        assert await first

    asyncio.run(wait_in_vain())


def test_a_full_queue_refuses_at_once():
    async def overfill():
        lane, may_end = limits.Lane("hints", 1, PATIENCE), threading.Event()
        runs = [lane.run(Client(), may_end.wait) for _ in range(limits.MAX_WAITING + 5)]
        tasks = list(map(asyncio.create_task, runs))
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED, timeout=PATIENCE)
        may_end.set()
        return await asyncio.gather(*tasks, return_exceptions=True)

    refusals = [
        one.status_code for one in asyncio.run(overfill()) if isinstance(one, HTTPException)
    ]
    assert refusals == [429] * 4


def test_leaving_drops_work_and_so_does_ctrl_c():
    with ExitStack() as stack:
        server = stack.enter_context(
            subprocess.Popen(
                [sys.executable, "-c", ENDLESS_SERVER],
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
            )
        )
        stack.callback(server.kill)
        port = urlsplit(json.loads(server.stdout.readline())["url"]).port
        watchdog = threading.Timer(PATIENCE, server.kill)
        watchdog.start()
        stack.callback(watchdog.cancel)

        def send(route, table, missing_bytes=0):
            body = json.dumps(table)
            client = stack.enter_context(socket.create_connection(("127.0.0.1", port)))
            client.sendall(
                f"POST /api/table/{route} HTTP/1.1\r\nHost: localhost\r\n"
                f"Content-Type: application/json\r\n"
                f"Content-Length: {len(body) + missing_bytes}\r\n\r\n{body}".encode()
            )
            return client

        requests = {"hint": HARD, "place": HARD | {"card": "AS"}, "solve": HARD}
        for request in requests.items():
            client = send(*request)
            assert server.stdout.readline() == "began\n"
            client.close()
            assert server.stdout.readline() == "dropped\n"

        send("hint", HARD, missing_bytes=1)
        for request in requests.items():
            send(*request)
            assert server.stdout.readline() == "began\n"
        send("solve", HARD)
        server.send_signal(signal.SIGINT)
        assert server.stdout.read().count("dropped") >= 3
        said = [line for line in server.stderr if "compiling" not in line]
        assert (server.wait(), len(said) <= 1) == (130, True), said
