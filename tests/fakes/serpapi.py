"""SerpApi on loopback, with its Google Maps and Tripadvisor review engines."""

from tests.fakes.services import FakeService, stamp

KEY = "invented0serp0key"


class FakeSerpApi(FakeService):
    def __init__(self, now):
        super().__init__(now)
        self.searches = 0  # that were charged for
        self.stuck = None  # if set, gives the next token of a first page that comes every time
        self.environment = {"DESKBELL_SERPAPI_URL": self.url, "DESKBELL_SERPAPI_KEY": KEY}

    def answer(self, request):
        query = request.query
        if query.get("api_key") != KEY:
            return 401, {"error": "Invalid API key."}
        if request.path == "/account.json":
            return 200, {"api_key": KEY, "total_searches_left": 250 - self.searches}
        if not query.keys() & {"place_id", "data_id"} or (
            "num" in query and "next_page_token" not in query
        ):
            return 400, {"error": "Wrong parameters."}
        self.searches += 1
        engines = {"google_maps_reviews": self._google, "tripadvisor_reviews": self._tripadvisor}
        found = engines[query["engine"]](query)
        if not found["reviews"]:
            found = {"error": "There are no results for this query."}
        return 200, {"search_metadata": {"status": "Success"}} | found

    def _google(self, query):
        listed = self.newest_first() if query.get("sort_by") == "newestFirst" else self.reviews
        start = 0 if self.stuck else int(query.get("next_page_token", 0))
        end = start + (8 if self.stuck else int(query.get("num", 8)))
        token = self.stuck() if self.stuck else str(end) if end < len(listed) else None
        rows = [
            {
                "review_id": review.id,
                "rating": float(review.stars),
                "source": review.site,
                "date": "a while ago",
                "iso_date": stamp(review.at),
                "iso_date_of_last_edit": stamp(review.changed),
                "snippet": review.text,
                "extracted_snippet": {"original": review.text},
                "response": review.reply and {"snippet": review.reply},
            }
            for review in listed[start:end]
        ]
        total = {"place_info": {"reviews": len(listed)}}
        return {"reviews": rows, "serpapi_pagination": {"next_page_token": token}} | total

    def _tripadvisor(self, query):
        start = int(query["offset"])
        end = start + min(20, int(query["limit"]))
        rows = [
            {"review_id": r.id, "rating": r.stars, "snippet": r.text, "date": stamp(r.at)[:10]}
            for r in self.newest_first()[start:end]
        ]
        more = {"next": f"{self.url}/search.json"} if end < len(self.reviews) else {}
        total = {"search_information": {"total_reviews": len(self.reviews)}}
        return {"reviews": rows, "serpapi_pagination": more} | total
