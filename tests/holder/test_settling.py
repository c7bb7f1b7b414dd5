from roost.holder import settling
from roost.holder.journal import Journal, read_entries
from roost.holder.loop import Loop
from roost.holder.screen import TailScreen


def test_a_screen_that_stays_empty_is_journalled_after_the_time_to_start(tmp_path, monkeypatch):
    monkeypatch.setattr(settling, "SECOND_LOOK", 0.01)
    loop, path = Loop(), tmp_path / "journal"
    settling.Settling(loop, TailScreen((80, 24)), Journal(str(path)), quiet=600)
    given_up = []
    loop.call_later(10, lambda: given_up.append(True))
    loop.run_until(lambda: bool(path.stat().st_size or given_up))
    assert [(entry["kind"], entry["data"]["text"]) for entry in read_entries(str(path))] == [("screen", "")]
