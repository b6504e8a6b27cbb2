"""Connects Bolt to the Home tab and its modals, where each answer has three seconds."""

import re
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from slack_bolt import Ack, App

from deskbell.domain import Hotel
from deskbell.errors import DeskbellError
from deskbell.slack.access import Person
from deskbell.slack.listeners import home
from deskbell.slack.listeners.call import Call, failure_sentence
from deskbell.slack.listeners.forms import FORMS, Recognise, Save, Submission
from deskbell.slack.listeners.typed import loosely
from deskbell.slack.views.fields import answers, hotel_options
from deskbell.store import hotels

ANSWER_SECONDS = 2.2
TOO_SLOW = "deskbell could not check this in time, and has changed nothing; press Save again."
_FORM_NAMES = "|".join(FORMS)


def register(
    app: App,
    new_call: Callable[[Person, str], Call],
    workers: Executor,
    changed: Callable[[], None],
    recognise: Recognise,
) -> None:
    # What has a deadline must not queue behind charts and tips.
    prompt = ThreadPoolExecutor(8, thread_name_prefix="modal")

    def call_of(body: dict[str, Any], text: str) -> Call:
        return new_call(Person(body["user"]["id"], body["user"].get("team_id"), None), text)

    @app.event("app_home_opened")
    def on_home(event: dict[str, Any]) -> None:
        if event.get("tab") == "home":
            workers.submit(home.publish, new_call(Person(event["user"], None, None), ""))

    @app.action(re.compile("^home_(?:refresh|previous|next|find)$"))
    def on_turn(ack: Ack, body: dict[str, Any], action: dict[str, Any]) -> None:
        ack()
        call = call_of(body, (action.get("selected_option") or action).get("value", ""))
        if action["action_id"] == "home_refresh":
            call.access.forget()
        workers.submit(home.publish, call)

    @app.action(re.compile(f"^form_(?:{_FORM_NAMES})$"))
    def on_open(ack: Ack, body: dict[str, Any], action: dict[str, Any]) -> None:
        ack()
        call, name = (
            call_of(body, action.get("value", "")),
            action["action_id"].removeprefix("form_"),
        )
        prompt.submit(_open, call, name, body["trigger_id"])

    @app.options(re.compile("^(?:home_find|rivals)$"))
    def on_typing(ack: Ack, body: dict[str, Any]) -> None:
        call = call_of(body, body["view"].get("private_metadata", ""))
        search = prompt.submit(_search, call, body["action_id"], body.get("value", ""))
        try:
            ack(options=hotel_options(search.result(ANSWER_SECONDS)))
        except (DeskbellError, TimeoutError):  # A picker has no place for a reason.
            ack(options=[])

    @app.view(re.compile(f"^(?:{_FORM_NAMES})$"))
    def on_submit(ack: Ack, body: dict[str, Any], view: dict[str, Any]) -> None:
        form = Submission(call_of(body, view["private_metadata"]), answers(view), recognise)
        try:
            save = prompt.submit(_check, form, view["callback_id"]).result(ANSWER_SECONDS)
        except Exception as error:
            # Under a field, rather than in a view of its own, so that what was typed is kept.
            first = next(block["block_id"] for block in view["blocks"] if block["type"] == "input")
            reason = TOO_SLOW if isinstance(error, TimeoutError) else failure_sentence(error)
            ack(response_action="errors", errors={first: reason})
            return
        if form.errors:
            ack(response_action="errors", errors=form.errors)
        else:
            ack()
            workers.submit(_save, form, save).add_done_callback(lambda _: changed())


def _open(call: Call, name: str, trigger_id: str) -> None:
    try:
        call.access.require_manager(call.person)
        with call.desk.database.read() as db:
            view = FORMS[name].draw(db, call.text)
        call.slack.show("views.open", view, trigger_id=trigger_id)
    except Exception as error:
        home.publish(call, failure_sentence(error))


def _search(call: Call, picker: str, typed: str) -> list[Hotel]:
    """A name that starts with what was typed comes first."""
    if picker == "home_find":
        candidates, _ = home.listed_hotels(call)
    else:
        call.access.require_manager(call.person)
        with call.desk.database.read() as db:
            candidates = [hotel for hotel in hotels.every(db) if str(hotel.id) != call.text]
    wanted = loosely(typed).strip()
    found = (hotel for hotel in candidates if wanted in loosely(f"{hotel.name} {hotel.city or ''}"))
    return sorted(found, key=lambda hotel: not loosely(hotel.name).startswith(f" {wanted}"))


def _check(form: Submission, name: str) -> Save:
    form.call.access.require_manager(form.call.person)
    with form.call.desk.database.read() as db:
        return FORMS[name].check(form, db)


def _save(form: Submission, save: Save) -> None:
    call = form.call
    try:
        with call.desk.database.write() as db:
            hotel = save(db)
    except Exception as error:
        home.publish(call, f"Nothing was saved. {failure_sentence(error)}")
        return
    call.access.forget()
    notice = " ".join([f"{hotel.name} is saved.", *dict.fromkeys(form.remarks)])
    home.publish(replace(call, text=str(hotel.id)), notice)
