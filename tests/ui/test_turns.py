import threading
import time
from contextlib import contextmanager
from types import SimpleNamespace

from gd_ui.crowd import join_crowd
from gd_ui.turns import my_turn, waiting


def test_short_jobs_never_overlap(monkeypatch):
    monkeypatch.setattr("gd_ui.turns._LONGEST_TURN_SECONDS", 60)
    log = []

    def job():
        with my_turn():
            log.append("in")
            time.sleep(0.005)
            log.append("out")

    threads = [threading.Thread(target=job) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert log == ["in", "out"] * 8


def test_a_queue_cuts_the_budget_while_it_lasts(monkeypatch):
    monkeypatch.setattr("gd_ui.turns._LONGEST_TURN_SECONDS", 60)
    monkeypatch.setattr("gd_ui.crowd._recent", {})

    def job():
        with my_turn():
            pass

    threads = [threading.Thread(target=job, daemon=True) for _ in range(3)]
    with my_turn():
        for thread in threads:
            thread.start()
        deadline = time.monotonic() + 30
        while waiting() < 3 and time.monotonic() < deadline:
            time.sleep(0.001)
        assert join_crowd() == 12
    for thread in threads:
        thread.join()
    assert join_crowd() == 1


def test_a_long_job_is_overtaken():
    overtaken = threading.Event()

    def short_job():
        with my_turn():
            overtaken.set()

    with my_turn():
        threading.Thread(target=short_job, daemon=True).start()
        assert overtaken.wait(30)


def test_time_spent_waiting_for_a_turn_does_not_make_a_job_queue_again(open_page, monkeypatch):
    clock, turns = SimpleNamespace(now=0.0), []

    @contextmanager
    def after_a_long_queue():
        clock.now += 60
        turns.append(clock.now)
        yield

    monkeypatch.setattr("gd_ui.page.time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr("gd_ui.page.my_turn", after_a_long_queue)
    open_page("", x0="0.987654")
    assert turns == [60]
