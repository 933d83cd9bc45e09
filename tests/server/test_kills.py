import csv
import io
import random
import signal
import threading
import time
from collections import Counter

import httpx
import pytest
from contests import PigContest
from course_sites import pig_bot
from serving import Server

from arena.store.database import Store


@pytest.mark.slow
def test_kills_at_random_moments_lose_no_acknowledged_upload_and_count_no_game_twice(space):
    PigContest(space, deadline=None, format="ladder", games=None, workers=2)
    rng, server = random.Random(1), Server(space).start()
    tokens = {name: server.join(name).token for name in (f"bot{n}" for n in range(12))}
    acknowledged, marks = {}, iter(range(10**6))

    def upload_until_it_dies():
        while True:
            name, mark = rng.choice(sorted(tokens)), next(marks)
            try:
                with server.client(tokens[name]) as client:
                    answer = client.upload(pig_bot(5 + mark % 20, f"MARK_{mark}_"))
            except httpx.TransportError:
                return
            if answer.status_code == 202:
                acknowledged[name, answer.json()["version"]] = f"MARK_{mark}_"
            time.sleep(0.1)

    try:
        for _ in range(8):
            (uploader := threading.Thread(target=upload_until_it_dies)).start()
            time.sleep(rng.uniform(0.3, 3))
            server.stop(signal.SIGKILL)
            uploader.join()
            server.start()
        last = {}
        for name, token in tokens.items():
            if states := server.client(token).states():
                assert states == ["replaced"] * (len(states) - 1) + ["playing"]
                last[name] = len(states)
        assert len(acknowledged) > 8
        for (name, version), mark in acknowledged.items():
            assert mark in server.organiser.get(f"/bots/{name}/versions/{version}").text
        standings = server.settled(**last)
    finally:
        server.stop()
    rows = list(csv.DictReader(io.StringIO(space.export())))
    assert max(Counter((row["game_id"], row["seat"]) for row in rows).values()) == 1
    assert Counter(row["bot"] for row in rows) == {n: int(r["games"]) for n, r in standings.items()}
    with Store(space.root / "leaderboard/cup") as store:
        twice = "SELECT 1 FROM batches GROUP BY table_id, start HAVING count(*) > 1"
        assert not store.db.execute(twice).fetchall()
        assert store.db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
