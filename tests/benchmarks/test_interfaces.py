import deskbell_analysis
from benchmarks.interfaces.__main__ import untimed
from deskbell.cli.hotels import hotel_app
from deskbell.slack.listeners.commands import ACTIONS, COMMANDS


def test_every_interface_is_timed():
    assert untimed() == []


def test_a_new_interface_is_noticed(monkeypatch):
    monkeypatch.setattr(hotel_app, "registered_commands", [*hotel_app.registered_commands])
    hotel_app.command("paint")(lambda: None)
    monkeypatch.setitem(COMMANDS, "tip", COMMANDS["tips"])
    monkeypatch.setitem(ACTIONS, "vote", ACTIONS["vote_up"])
    monkeypatch.setattr(deskbell_analysis, "guess", lambda: None, raising=False)
    monkeypatch.setattr(deskbell_analysis, "__all__", [*deskbell_analysis.__all__, "guess"])

    assert untimed() == ["deskbell hotel paint", "/deskbell tip", "vote", "deskbell_analysis.guess"]
