"""`deskbell doctor` tries each source's key, and pays for nothing."""

import logging

import pytest

from deskbell.sources import web
from tests.fakes.apify import TOKEN, error
from tests.fakes.google import LOCATION
from tests.fakes.listings import BOOKING, GOOGLE_MAPS, follow
from tests.fakes.serpapi import KEY


@pytest.fixture
def fault(world, cli):
    def run():
        [line] = [line for line in cli("doctor", fails=True).out.splitlines() if "FAULT" in line]
        return line

    return run


def test_sound_keys_are_tried_once_each_for_nothing(world, apify, serpapi, google, cli, caplog):
    caplog.set_level(logging.DEBUG)
    for hotel in "Elm", "Ash":
        follow(world, "apify", BOOKING, hotel)
        follow(world, "google", LOCATION, hotel)

    out = cli("doctor").out

    assert "left on the account: $3.75" in out
    assert "searches left on the account: 250" in out  # It has no listing yet.
    assert "Google accepts" in out
    assert [request.path for request in apify.requests + serpapi.requests + google.requests] == [
        "/v2/users/me/limits",
        "/account.json",
        "/token",
        f"/v4/{LOCATION}/reviews",
    ]
    assert KEY not in out + caplog.text


@pytest.mark.parametrize("key", ["wrong", f"é{TOKEN}", f"{TOKEN}\n{TOKEN}"])
@pytest.mark.parametrize("setting", ["DESKBELL_APIFY_TOKEN", "DESKBELL_SERPAPI_KEY"])
def test_a_wrong_key_is_named(apify, serpapi, fault, monkeypatch, setting, key):
    monkeypatch.setenv(setting, key)

    assert f"put a valid one in {setting}" in fault()


def test_spent_accounts_are_faults(apify, serpapi, fault):
    serpapi.searches = 250
    assert "run out of searches" in fault()
    serpapi.searches, apify.used_usd = 0, 5.01
    assert "reached its monthly limit" in fault()


def test_a_token_that_may_not_read_the_account_is_no_fault(world, apify, cli):
    apify.script.append(error(403, "insufficient-permissions"))

    assert "Apify knows the token" in cli("doctor").out


def test_an_expired_authorisation_is_found_before_a_poll(world, google, fault):
    follow(world, "google", LOCATION)
    google.refresh_token = "1//revoked"

    assert "deskbell google connect" in fault()


@pytest.mark.parametrize("stuck", ["hang", "drip"])
def test_a_stuck_service_does_not_hold_the_doctor(world, serpapi, fault, monkeypatch, stuck):
    monkeypatch.setattr(web, "PERSON_TIMEOUT_SECONDS", 0.2)
    follow(world, "serpapi", GOOGLE_MAPS)
    serpapi.script.append(stuck)

    assert "SerpApi did not answer in time" in fault()
