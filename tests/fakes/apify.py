"""Apify on loopback: runs that take time and cost money, their inputs, and their datasets."""

from tests.fakes.services import FakeService, stamp

TOKEN = "apify_api_invented"
# The names of each actor's limit and start date, and its price. A misnamed input is ignored.
ACTORS = {
    "compass~google-maps-reviews-scraper": ("maxReviews", "reviewsStartDate", 0.0006),
    "maxcopell~tripadvisor-reviews": ("maxItemsPerQuery", "lastReviewDate", 0.005),
    "voyager~booking-reviews-scraper": ("maxReviewsPerHotel", "cutoffDate", 0.002),
}


def error(status, kind, message="Invented."):
    return status, {"error": {"type": kind, "message": message}}


class FakeApify(FakeService):
    def __init__(self, now):
        super().__init__(now)
        self.runs = []
        self.items = None  # given out as they are, in place of `reviews`
        self.ending = "SUCCEEDED"
        self.used_usd = 1.25  # of the account's 5
        self.environment = {"DESKBELL_APIFY_URL": self.url, "DESKBELL_APIFY_TOKEN": TOKEN}

    def answer(self, request):
        runs = {run["id"]: run for run in self.runs if not run.get("expired")}
        if request.path == "/storage":  # The address is signed, so it needs no token.
            return 200, {"aDefault": True} | runs[request.query["signed"]]["input"]
        if request.bearer != TOKEN:
            return error(401, "token-not-valid")
        match request.method, request.path.split("/")[2:]:
            case "GET", ["users", "me", "limits"]:
                limits, current = {"maxMonthlyUsageUsd": 5}, {"monthlyUsageUsd": self.used_usd}
                return 200, {"data": {"limits": limits, "current": current}}
            case "POST", ["actors", actor, "runs"] if actor in ACTORS:
                return self._start(actor, request)
            case "GET", ["actors", actor, "runs"]:
                listed = [self._shown(run) for run in self.runs if run["actor"] == actor]
                return 200, {"data": {"items": listed[:: -1 if "desc" in request.query else 1]}}
            case "GET", ["actor-runs", name] if name in runs:
                run = runs[name]
                run["status"] = "RUNNING" if run["status"] == "READY" else self.ending
                return 200, {"data": self._shown(run)}
            case "GET", ["key-value-stores", name, "records", "INPUT"] if name in runs:
                return 302, "", {"Location": f"{self.url}/storage?signed={name}"}
            case "GET", ["datasets", name, "items"] if name in runs:
                start = int(request.query["offset"])
                return 200, runs[name]["items"][start : start + int(request.query["limit"])]
        return error(404, "record-not-found")

    def _start(self, actor, request):
        if float(request.query["maxTotalChargeUsd"]) < 0.5:
            return error(400, "max-total-charge-usd-below-minimum")
        limit, since, price = ACTORS[actor]
        wanted = [r for r in self.newest_first() if stamp(r.at) >= request.body.get(since, "")]
        items = self.items or [_item(actor, r) for r in wanted[: request.body.get(limit)]]
        run = {"id": f"run{len(self.runs)}", "actor": actor, "input": request.body, "items": items}
        run |= {"status": "READY", "startedAt": stamp(self.now()), "cost": price * len(items)}
        self.runs.append(run)
        return 201, {"data": self._shown(run)}

    def _shown(self, run):
        stores = dict.fromkeys(["defaultDatasetId", "defaultKeyValueStoreId"], run["id"])
        # The cost settles some seconds after the run has ended.
        return {k: run[k] for k in ("id", "status", "startedAt")} | stores | {"usageTotalUsd": 0}


def _item(actor, review):
    if "google" in actor:
        return {
            "reviewId": review.id,
            "title": "Not what the hotel is called here",
            "stars": review.stars,
            "text": review.text,
            "publishedAtDate": stamp(review.at),
            "reviewOrigin": review.site,
            "responseFromOwnerText": review.reply,
        }
    if "tripadvisor" in actor:
        return {
            "id": review.id,
            "rating": review.stars,
            "text": review.text,
            "publishedDate": stamp(review.at)[:10],
            "user": None,
            "ownerResponse": review.reply and {"text": review.reply},
        }
    return {
        "id": review.id,
        "rating": 2.0 * review.stars,
        "reviewTitle": None,
        "likedText": review.text if review.stars > 3 else None,
        "dislikedText": None if review.stars > 3 else review.text,
        "reviewDate": stamp(review.at),
        "propertyResponse": review.reply,
    }
