from datetime import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from deskbell.errors import SettingsError
from deskbell.setup.preferences import OPTIONS, set_preference, shown
from deskbell.store import hotels


@pytest.fixture
def change(world):
    def apply(name, typed):
        with world.desk.database.write() as db:
            return set_preference(db, hotels.named(db, "Elm"), name, typed).preferences

    return apply


@pytest.mark.parametrize("typed", ["22:00-07:00", "22-7", "10pm to 7 AM", "22h – 07.00"])
def test_quiet_hours_as_people_type_them(change, typed):
    assert change("quiet", typed).quiet_hours == (time(22), time(7))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from([*OPTIONS, "route"]), st.text("0123456789:-,. apmofnCU<#@>|", max_size=9))
def test_any_value_is_refused_in_a_sentence_or_reads_back_the_same(change, name, typed):
    try:
        preferences = change(name, typed)
    except SettingsError:
        return
    if name != "route":
        assert change(name, shown(preferences)[name]) == preferences


def test_a_word_with_a_capital_is_not_taken_for_a_channel(change):
    assert change("praise", "Off").praise == "digest"
    with pytest.raises(SettingsError, match="not a channel ID"):
        change("route", "breakfast Kitchen")
