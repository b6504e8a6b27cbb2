"""Google's consent, tokens and Business Profile APIs on loopback."""

import base64
import hashlib
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.fakes.services import FakeService, stamp

CLIENT = {"client_id": "invented-client", "client_secret": "GOCSPX-invented"}
LOCATION = "accounts/1/locations/2"
ACCESS_TOKEN = "ya29.invented"
_STARS = "STAR_RATING_UNSPECIFIED", "ONE", "TWO", "THREE", "FOUR", "FIVE"


class FakeGoogle(FakeService):
    def __init__(self, now):
        super().__init__(now)
        self.refresh_token = "1//invented-0"  # the one that works
        self.locations = {"locations/2": "Hotel Elm"}
        self.items = None  # given out as they are, in place of `reviews`
        self.most = None  # reviews that it will list
        self._asked = {}
        self.environment = {"DESKBELL_GOOGLE_URL": self.url} | {
            f"DESKBELL_GOOGLE_{name.upper()}": value for name, value in CLIENT.items()
        }

    def allow(self, link):
        """Where the browser lands when a manager opens the link and agrees."""
        self._asked = asked = dict(parse_qsl(urlsplit(link).query))
        assert asked["scope"].endswith("/auth/business.manage")
        return f"{asked['redirect_uri']}/?{urlencode({'state': asked['state'], 'code': '4/code'})}"

    def answer(self, request):
        if request.path == "/token":
            return self._token(request.body)
        if request.bearer != ACCESS_TOKEN:
            return 401, {"error": {"code": 401, "status": "UNAUTHENTICATED"}}
        if request.path == "/v1/accounts":
            return 200, {"accounts": [{"name": "accounts/1"}]}
        if request.path == "/v1/accounts/1/locations" and "readMask" in request.query:
            every = [{"name": name, "title": title} for name, title in self.locations.items()]
            return 200, _page("locations", every, request.query, 1)
        if request.path == f"/v4/{LOCATION}/reviews":
            every = self.items or [_item(review) for review in self.newest_first()]
            page = _page("reviews", every[: self.most], request.query, 50)
            return 200, page | ({"totalReviewCount": len(every)} if every else {})
        return 404, {"error": {"code": 404, "status": "NOT_FOUND", "message": "Not found."}}

    def _token(self, form):
        if not CLIENT.items() <= form.items():
            return 401, {"error": "invalid_client"}
        granted = {"access_token": ACCESS_TOKEN, "expires_in": 3599}
        if form["grant_type"] == "refresh_token":
            if form["refresh_token"] == self.refresh_token:
                return 200, granted
        elif self._proves(form):
            self.refresh_token += "0"
            return 200, granted | {"refresh_token": self.refresh_token}
        return 400, {"error": "invalid_grant"}

    def _proves(self, form):
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        given = form["code"], form["redirect_uri"], proof.decode().rstrip("=")
        return given == ("4/code", self._asked["redirect_uri"], self._asked["code_challenge"])


def _page(key, items, query, most):
    """Google leaves out what is empty."""
    start = int(query.get("pageToken", 0))
    end = start + min(most, int(query.get("pageSize", most)))
    page = {key: items[start:end], "nextPageToken": end < len(items) and str(end)}
    return {name: value for name, value in page.items() if value}


def _item(review):
    item = {
        "name": f"{LOCATION}/reviews/{review.id}",
        "reviewId": review.id,
        "starRating": _STARS[review.stars],
        "comment": review.text,
        "createTime": stamp(review.at),
        "updateTime": stamp(review.changed),
        "reviewReply": review.reply
        and {"comment": review.reply, "reviewReplyState": review.reply_state},
        "reviewReplyUrl": f"https://business.example.com/reply/{review.id}",
    }
    return {name: value for name, value in item.items() if value}
