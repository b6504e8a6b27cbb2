"""Refits the taste of each hotel whose votes have changed."""

from deskbell.desk import Desk
from deskbell.insights.judging import voted_reviews
from deskbell.store import hotels, votes


def retrain(desk: Desk) -> None:
    with desk.database.read() as db:
        outdated = votes.outdated_tastes(db)
    for hotel_id, revision in outdated.items():
        # SciPy is slow to import, and most polls bring no votes.
        from deskbell_analysis.noteworthy.learn import learn_taste

        with desk.database.read() as db:
            hotel = hotels.get(db, hotel_id)
            voted = voted_reviews(db, hotel)
        taste = learn_taste(voted)
        with desk.database.write() as db:
            votes.save_taste(db, hotel, taste, revision)
