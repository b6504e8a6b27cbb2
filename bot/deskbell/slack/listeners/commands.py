"""Every command and button, and the help that is drawn from them."""

from difflib import get_close_matches

from deskbell.slack.blocks import Content, context, escape, message, section, sentence
from deskbell.slack.listeners import alerts, settings, status, tips, votes
from deskbell.slack.listeners.call import Call, Group

_MODULES = tips, alerts, votes, settings, status
COMMANDS = {command.name: command for module in _MODULES for command in module.COMMANDS}
ACTIONS = alerts.ACTIONS | tips.ACTIONS | votes.ACTIONS


def show_help(_call: Call, typed: str) -> Content:
    """The whole list, unless what was typed is a slip for one command."""
    if meant := get_close_matches(typed, COMMANDS, n=1, cutoff=0.7):
        return sentence(
            f'There is no "{escape(typed, 40)}". Did you mean `/deskbell {meant[0]}`? '
            "`/deskbell help` lists them all."
        )
    groups = {group: [f"*{group}*"] for group in Group}
    for command in COMMANDS.values():
        usage = f"/deskbell {command.name} {command.arguments}".strip()
        groups[command.group].append(f"`{usage}`  {command.purpose}")
    return message(
        "What deskbell can do",
        [section("\n".join(lines)) for lines in groups.values()],
        [context("In the hotel's own channel, leave `[hotel]` out.")],
    )
