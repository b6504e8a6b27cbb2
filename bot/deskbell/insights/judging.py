"""How one hotel wants its reviews judged, and the votes that teach it."""

from statistics import fmean

from sqlalchemy import Connection

from deskbell.domain import Hotel
from deskbell.store import reviews, votes
from deskbell_analysis.noteworthy.classifiers import Judge
from deskbell_analysis.noteworthy.policy import Policy
from deskbell_analysis.noteworthy.taste import Taste
from deskbell_analysis.types import ReadReview

# A manager's taste drifts, and this many settle it well.
LATEST_VOTED = 2000


def judge_of(db: Connection, hotel: Hotel) -> Judge:
    wants = hotel.preferences
    policy = Policy(wants.max_stars, wants.sensitivity, followed_taste(db, hotel))
    return Judge(policy, by_paper=wants.by_paper)


def followed_taste(db: Connection, hotel: Hotel) -> Taste | None:
    return None if hotel.preferences.by_paper else votes.taste(db, hotel)


def voted_reviews(db: Connection, hotel: Hotel) -> list[tuple[ReadReview, float]]:
    """Each with its share of thumbs up."""
    cast = votes.of_hotel(db, hotel)
    voted_on = reviews.with_keys(db, list(cast)[-LATEST_VOTED:])
    return [(stored.read, fmean(vote.up for vote in cast[stored.key])) for stored in voted_on]
