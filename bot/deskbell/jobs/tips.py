"""Brings stored tips up to date with the reviews, and announces the new ones."""

from collections import defaultdict
from collections.abc import Collection, Mapping

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection

from deskbell.desk import Desk
from deskbell.domain import Hotel, MessageKind
from deskbell.insights.comparing import TOP_TIPS, compare, rivals_of, with_reviews
from deskbell.store import hotels, outbox, reviews, tips
from deskbell_analysis.tips.rivals import city_key, has_local_rival, profile, suggest_rivals
from deskbell_analysis.tips.types import Comparison, Profile, Tip

_OPPOSITES = {
    "weakness": "edge",
    "edge": "weakness",
    "strength": "opportunity",
    "opportunity": "strength",
}


def update_tips(desk: Desk) -> None:
    """A hotel's tips wait until the current model has read all its reviews and its rivals', so
    they never count the readings of two models. No other hotel's tips wait with them."""
    with desk.database.read() as db:
        if not tips.any_outdated(db):
            return
    with desk.database.lock("compare"):
        with desk.database.read() as db:
            standings, everyone = tips.standings(db), hotels.every(db)
            waiting = reviews.hotels_awaiting(db, desk.model_version)
        changed = [
            hotel
            for hotel in everyone
            if standings[hotel.name].revision != standings[hotel.name].compared
            and hotel.id not in waiting
        ]
        if not changed:
            return
        for hotel in changed:
            if desk.stopping.is_set():
                return
            with desk.database.read() as db:
                summary = profile(with_reviews(db, hotel))
            with desk.database.write() as db:
                tips.save_profile(db, hotel, summary)
        with desk.database.read() as db:
            profiles, bases = tips.profiles(db), tips.bases(db)
            by_hand = hotels.chosen_rival_ids(db)
        newcomers = _by_city([profiles[hotel.id] for hotel in changed])
        by_name = {each.name: each for each in profiles.values()}
        for hotel in everyone:
            if desk.stopping.is_set():
                return
            if hotel.channel is None or hotel.id in waiting:
                continue
            basis = bases.get(hotel.id, {})
            if not _is_current(basis, standings) or (
                hotel.id not in by_hand and _has_new_rival(hotel, basis, by_name, newcomers)
            ):
                _recompute(desk, hotel, profiles, basis, waiting)
        with desk.database.write() as db:
            for hotel in changed:
                tips.mark_compared(db, hotel, standings[hotel.name].revision)


def _is_current(basis: Mapping[str, int], standings: Mapping[str, tips.Standing]) -> bool:
    return bool(basis) and all(
        name in standings and standings[name].revision <= revision
        for name, revision in basis.items()
    )


def _by_city(profiles: Collection[Profile]) -> defaultdict[str | None, list[Profile]]:
    found = defaultdict(list)
    for each in profiles:
        if each.reviews:
            found[city_key(each.city)].append(each)
    return found


def _has_new_rival(
    hotel: Hotel,
    basis: Collection[str],
    profiles: Mapping[str, Profile],
    changed: defaultdict[str | None, list[Profile]],
) -> bool:
    """Only a hotel that has changed can displace one of the suggested rivals, and only from the
    same city if they are, so the rest of a chain need not be ranked again."""
    if not all(name in profiles for name in basis):
        return True
    own = profiles[hotel.name]
    rivals = {name: profiles[name] for name in basis if name != hotel.name}
    at_home = has_local_rival(own, rivals.values())
    groups = [changed[city_key(own.city)], changed[None]] if at_home else changed.values()
    challengers = {each.name: each for group in groups for each in group}
    if not challengers:
        return False
    suggested = suggest_rivals(own, list((rivals | challengers).values()))
    return {rival.name for rival in suggested} != set(rivals)


def _recompute(
    desk: Desk,
    hotel: Hotel,
    profiles: Mapping[int, Profile],
    before: Mapping[str, int],
    waiting: Collection[int],
) -> None:
    from deskbell_analysis.tips.trends import rising_complaints

    with desk.database.read() as db:
        rivals = [rival for rival, _ in rivals_of(db, hotel, profiles)]
        ids = {each.id for each in (hotel, *rivals)}
        if not ids.isdisjoint(waiting) or reviews.models(db, ids) - {desk.model_version}:
            return  # It is tried again when the last of their reviews has been read.
        counted = tips.standings(db, ids)
        ours = with_reviews(db, hotel)
        result = compare(db, hotel, ours, rivals)
    announce = set(before) == set(counted) and all(
        standing.history_revision <= before[name] for name, standing in counted.items()
    )
    basis = {name: standing.revision for name, standing in counted.items()}
    rises = rising_complaints(ours.reviews)
    with desk.database.write() as db:
        known = tips.announced(db, hotel)
        # Tips further down come and go with every review, and are announced on reaching the top.
        new = [tip for tip in result.tips[: TOP_TIPS if announce else None] if tip.key not in known]
        known = known - set(map(_reversed_key, new)) | {tip.key for tip in new}
        tips.save_comparison(db, hotel, result, rises, known, basis)
        # The digest already names the staff who are praised.
        if announce and (news := [tip for tip in new if not tip.is_about_a_person]):
            _announce(db, desk, hotel, result, news)


def _reversed_key(tip: Tip) -> str:
    return tip.key.replace(str(tip.kind), _OPPOSITES[str(tip.kind)], 1)


def _announce(db: Connection, desk: Desk, hotel: Hotel, result: Comparison, new: list[Tip]) -> None:
    news = replace(result, tips=tuple(replace(tip, quotes=()) for tip in new), counts=())
    key = f"{result.until}:{new[0].key}"
    outbox.enqueue(db, MessageKind.TIPS, key, hotel, desk.now(), facts=msgspec.to_builtins(news))
