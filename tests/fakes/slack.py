"""Slack on loopback: the Web API, response URLs, uploads and Socket Mode, with Slack's limits."""

import itertools
import json
import queue
import re
import threading
import time
from collections import defaultdict, deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from socket import SHUT_RDWR
from urllib.parse import parse_qsl, urlsplit

import yaml
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.fakes.slack_forms import filled_in
from tests.fakes.slack_rules import breaches, buttons, nodes, too_long, view_breaches

BOT_TOKEN, APP_TOKEN, TEAM = "xoxb-invented-token", "xapp-invented-token", "T1"
MANAGER = "UMANAGER"
MANIFEST = yaml.safe_load(files("deskbell.slack").joinpath("manifest.yaml").read_bytes())


def eventually(probe, seconds=30):
    """The first truthy thing that `probe` returns."""
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


class RefusalError(Exception):
    pass


class FakeSlack:
    """`script[method]` queues what the next calls meet: an error code, an HTTP status, a pair of
    429 and seconds, "drop" (hang up before acting), "lose" (act, then hang up), or None.
    Any error under "response_url" refuses a reply."""

    def __init__(self, now=time.time):
        self.now = now
        self.messages = []
        self.uploads = []
        self.homes = defaultdict(queue.Queue)  # what was published, by person
        self.modals = queue.Queue()
        self.triggers = {}  # when each was given out
        self.scopes = list(MANIFEST["oauth_config"]["scopes"]["bot"])
        self.calls = []
        self.script = defaultdict(deque)
        self.members = defaultdict(lambda: [MANAGER])
        self.users = defaultdict(dict, {MANAGER: {"is_admin": True}})
        self.uninvited = set()
        self.shared = set()
        self.archived = set()
        self.sockets = []
        self._replies = defaultdict(queue.Queue)
        self._acks = defaultdict(queue.Queue)
        self._files = {}
        self._serial = itertools.count(1)
        self._lock = threading.RLock()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _handler_for(self))
        self._websocket = serve(self._talk, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        threading.Thread(target=self._websocket.serve_forever, daemon=True).start()

    @property
    def environment(self):
        return {
            "SLACK_API_URL": f"{self.url}/api/",
            "SLACK_BOT_TOKEN": BOT_TOKEN,
            "SLACK_APP_TOKEN": APP_TOKEN,
        }

    def close(self):
        self._http.shutdown()
        self._http.server_close()
        self._websocket.shutdown()

    @property
    def cards(self):
        return [message for message in self.messages if "vote_up" in buttons(message)]

    # What people do

    def command(self, text, user=MANAGER, channel="CELM", team=TEAM):
        """`text` is as Slack sends it, markup and all. Returns a function that waits for the
        reply."""
        payload = {
            "command": "/deskbell",
            "text": text,
            "user_id": user,
            "channel_id": channel,
            "team_id": team,
        }
        return self._interact("slash_commands", payload)

    def click(self, message, action_id, user=MANAGER, team=TEAM, at=None):
        action = buttons(message)[action_id] | {
            "block_id": "b",
            "action_ts": f"{at or self.now():.6f}",
        }
        payload = {
            "type": "block_actions",
            "user": {"id": user, "team_id": team},
            "team": {"id": TEAM},
            "channel": {"id": message.get("channel", "CELM")},
            "container": {
                "type": "message",
                "message_ts": message.get("ts"),
                "is_ephemeral": "ts" not in message,
            },
            "actions": [action],
        }
        return self._interact("interactive", payload)

    def open_home(self, user=MANAGER):
        self.event(type="app_home_opened", user=user, tab="home", channel="DHOME")
        return self.next_home(user)

    def next_home(self, user=MANAGER):
        return self.homes[user].get(timeout=30)

    def press(self, view, action_id, user=MANAGER, team=TEAM, **chosen):
        """Use the first button or menu with this id. In a view there is no response URL."""
        element = next(n for n in nodes(view["blocks"]) if n.get("action_id") == action_id)
        trigger = f"trigger{next(self._serial)}"
        self.triggers[trigger] = time.monotonic()
        action = element | {"block_id": "b", "action_ts": f"{self.now():.6f}", **chosen}
        self._in_view("block_actions", view, user, team, actions=[action], trigger_id=trigger)

    def open_form(self, home, name, user=MANAGER):
        self.press(home, f"form_{name}", user)
        return self.modals.get(timeout=30)

    def search(self, view, action_id, typed, user=MANAGER):
        """The options that a menu offers as someone types in it."""
        asked = {"action_id": action_id, "block_id": action_id, "value": typed}
        options = self._in_view("block_suggestion", view, user, TEAM, **asked)["options"]
        assert len(options) <= 100
        return options

    def submit(self, modal, changes, user=MANAGER, team=TEAM):
        """Press Save with these fields changed. Returns the errors to show, by field."""
        view = modal | {"state": {"values": filled_in(modal, changes)}}
        errors = self._in_view("view_submission", view, user, team).get("errors", {})
        assert errors.keys() <= view["state"]["values"].keys()
        return errors

    def _in_view(self, kind, view, user, team, **rest):
        payload = {"type": kind, "user": {"id": user, "team_id": team}, "team": {"id": TEAM}}
        view = {"id": "V1", "private_metadata": "", "callback_id": ""} | view
        where = {"view": view, "container": {"type": "view", "view_id": "V1"}}
        return self.send("interactive", payload | where | rest).get("payload", {})

    def event(self, **event):
        body = {"type": "event_callback", "team_id": TEAM, "event_id": f"Ev{next(self._serial)}"}
        self.send("events_api", body | {"event": {"event_ts": f"{self.now():.6f}", **event}})

    def send(self, kind, payload):
        """Returns the acknowledgement, which Slack waits three seconds for."""
        envelope = f"e{next(self._serial)}"
        acks = self._acks[envelope]
        socket = eventually(lambda: self.sockets)[-1]
        socket.send(json.dumps({"type": kind, "envelope_id": envelope, "payload": payload}))
        return acks.get(timeout=3)

    def _interact(self, kind, payload):
        path = f"/respond/{next(self._serial)}"
        replies = self._replies[path]
        self.send(kind, payload | {"response_url": self.url + path, "trigger_id": "trigger"})
        return lambda: replies.get(timeout=30)

    def cut_sockets(self):
        """As a network fault would: with no goodbye."""
        for socket in list(self.sockets):
            socket.socket.shutdown(SHUT_RDWR)

    def ask_for_new_socket(self):
        self.sockets[-1].send(json.dumps({"type": "disconnect", "reason": "refresh_requested"}))

    def _talk(self, socket):
        self.sockets.append(socket)
        try:
            socket.send(json.dumps({"type": "hello"}))
            for frame in socket:
                ack = json.loads(frame)
                self._acks[ack["envelope_id"]].put(ack)
        except ConnectionClosed:
            pass
        finally:
            self.sockets.remove(socket)

    # The Web API

    def answer(self, method, token, arguments):
        with self._lock:
            try:
                if token != (APP_TOKEN if method == "apps.connections.open" else BOT_TOKEN):
                    raise RefusalError("invalid_auth")
                if not hasattr(self, name := f"_api_{method.replace('.', '_')}"):
                    raise RefusalError("unknown_method")
                return {"ok": True} | getattr(self, name)(**arguments)
            except RefusalError as refusal:
                return {"ok": False, "error": str(refusal)}

    def _api_auth_test(self, **_):
        return {"user_id": "UBOT", "bot_id": "B1", "team_id": TEAM, "team": "Invented Hotels"}

    def _api_apps_connections_open(self, **_):
        return {"url": f"ws://127.0.0.1:{self._websocket.socket.getsockname()[1]}/link?t=1"}

    def _api_chat_postMessage(self, channel, text, blocks=(), metadata=None, **rest):  # noqa: N802
        self._require_invitation(channel)
        if channel in self.archived:
            raise RefusalError("is_archived")
        _check(blocks)
        ts = f"{int(self.now())}.{next(self._serial):06d}"
        message = {"channel": channel, "ts": ts, "text": text, "blocks": list(blocks), **rest}
        if metadata and re.fullmatch(r"[\w-]+", metadata["event_type"]):
            message["metadata"] = metadata
        self.messages.append(message)
        return {"channel": channel, "ts": ts}

    def _api_chat_update(self, channel, ts, text, blocks=(), parse="client"):
        if channel in self.archived:
            raise RefusalError("is_inactive")
        _check(blocks)
        if len(text) > 4000:
            raise RefusalError("msg_too_long")
        self._message(channel, ts).update(text=text, blocks=list(blocks), parse=parse)
        return {"channel": channel, "ts": ts}

    def _api_chat_delete(self, channel, ts):
        self.messages.remove(self._message(channel, ts))
        return {}

    def _api_conversations_history(self, channel, oldest=0, include_all_metadata=None, **paging):
        self._require_invitation(channel)
        found = [
            {
                name: value
                for name, value in message.items()
                if include_all_metadata == "1" or name != "metadata"
            }
            for message in reversed(self.messages)
            if message["channel"] == channel and float(message["ts"]) > float(oldest)
        ]
        return _page("messages", found, **paging)

    def _api_conversations_members(self, channel, **paging):
        return _page("members", self.members[channel], **paging)

    def _api_conversations_info(self, channel):
        about = {
            "id": channel,
            "is_ext_shared": channel in self.shared,
            "is_archived": channel in self.archived,
            "is_member": channel not in self.uninvited,
        }
        return {"channel": about}

    def _api_users_conversations(self, user=None, types="public_channel", **paging):
        """Every channel counts as private, and is known once it has been given members."""
        joined = [c for c in self.members if c not in self.uninvited and "private_channel" in types]
        theirs = [c for c in joined if user is None or user in self.members[c]]
        found = [{"id": c, "is_ext_shared": c in self.shared} for c in theirs]
        return _page("channels", found, **paging)

    def _api_views_publish(self, user_id, view):
        _check_view(view, "home")
        self.homes[user_id].put(view)
        return {"view": view}

    def _api_views_open(self, trigger_id, view):
        if trigger_id not in self.triggers:
            raise RefusalError("invalid_trigger_id")
        if time.monotonic() - self.triggers.pop(trigger_id) > 3:
            raise RefusalError("expired_trigger_id")
        _check_view(view, "modal")
        self.modals.put(view)
        return {"view": view}

    def _api_users_info(self, user):
        return {"user": {"id": user, "team_id": TEAM} | self.users[user]}

    def _api_files_getUploadURLExternal(self, filename, length, **_):  # noqa: N802
        file_id = f"F{next(self._serial)}"
        return {"file_id": file_id, "upload_url": f"{self.url}/upload/{file_id}"}

    def _api_files_completeUploadExternal(self, files, channel_id, thread_ts=None, **_):  # noqa: N802
        self._require_invitation(channel_id)
        [file] = json.loads(files)
        self.uploads.append(
            file | {"channel": channel_id, "thread_ts": thread_ts, "bytes": self._files[file["id"]]}
        )
        return {"files": [file]}

    def _require_invitation(self, channel):
        if channel in self.uninvited:
            raise RefusalError("not_in_channel")

    def _message(self, channel, ts):
        for message in self.messages:
            if (message["channel"], message["ts"]) == (channel, ts):
                return message
        raise RefusalError("message_not_found")


def _check(blocks):
    if breaches(blocks):
        raise RefusalError("invalid_blocks")
    if too_long(blocks):
        raise RefusalError("msg_blocks_too_long")


def _check_view(view, kind):
    if view["type"] != kind or view_breaches(view):
        raise RefusalError("invalid_arguments")


def _page(key, items, limit=100, cursor=0):
    """Slack may send fewer than were asked for, and this always does, so that paging is tested."""
    end = int(cursor) + min(int(limit), 15)
    return {
        key: items[int(cursor) : end],
        "response_metadata": {"next_cursor": str(end) if end < len(items) else ""},
    }


def _handler_for(slack):
    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_POST(self):
            url = urlsplit(self.path)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if url.path.startswith("/upload/"):
                slack._files[url.path.removeprefix("/upload/")] = body
                return self.reply(200, {})
            is_json = body and "json" in self.headers.get("Content-Type", "")
            arguments = json.loads(body) if is_json else dict(parse_qsl(body.decode() or url.query))
            if url.path.startswith("/respond/"):
                blocks, scripted = arguments.get("blocks", []), slack.script["response_url"]
                faulty = (scripted and scripted.popleft()) or breaches(blocks) or too_long(blocks)
                if not faulty:
                    slack._replies[url.path].put(arguments)
                return self.reply(400 if faulty else 200, {})
            return self.call(url.path.removeprefix("/api/"), arguments)

        def call(self, method, arguments):
            slack.calls.append(method)
            fault = slack.script[method].popleft() if slack.script[method] else None
            if isinstance(fault, tuple):
                return self.reply(
                    429, {"ok": False, "error": "ratelimited"}, {"Retry-After": fault[1]}
                )
            if isinstance(fault, int):
                return self.reply(fault, "<html>Slack is having trouble</html>")
            if fault == "drop":
                return None
            if fault not in (None, "lose"):
                return self.reply(200, {"ok": False, "error": fault})
            token = self.headers.get("Authorization", "").removeprefix("Bearer ")
            answer = slack.answer(method, token, arguments)
            scopes = {"x-oauth-scopes": ",".join(slack.scopes)}
            return None if fault == "lose" else self.reply(200, answer, scopes)

        def reply(self, status, body, headers=None):
            data = (body if isinstance(body, str) else json.dumps(body)).encode()
            self.send_response(status)
            kind = "text/html" if isinstance(body, str) else "application/json"
            for name, value in {
                "Content-Type": kind,
                "Content-Length": len(data),
                **(headers or {}),
            }.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

    return Handler
