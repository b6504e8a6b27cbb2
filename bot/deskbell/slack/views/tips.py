"""Tips against the rivals, the reviews behind one, and the news of a new one."""

from collections.abc import Sequence

from deskbell.domain import Hotel, name_key
from deskbell.insights.comparing import TOP_TIPS
from deskbell.slack.blocks import (
    Block,
    Content,
    actions,
    button,
    context,
    escape,
    link,
    message,
    paragraph,
    plural,
    quotation,
    rich,
    section,
    words,
)
from deskbell.slack.views.review import rating_and_source
from deskbell_analysis.tips.ranking import fixes_first
from deskbell_analysis.tips.types import Comparison, Quote, Rise, Tip
from deskbell_analysis.tips.wording import (
    caveat_sentence,
    count_sentence,
    rise_sentence,
    summary_sentence,
    tip_heading,
    tip_notes,
    tip_sentence,
)
from deskbell_analysis.topics import topic_name, topic_title
from deskbell_analysis.types import ReadReview

MOST_COUNTS = 8
EVIDENCE_PAGE = 8
QUOTE_CHARACTERS = 260
_SIGNS = {"weakness": "🔧", "strength": "🏆", "opportunity": "💡", "edge": "🛡️", None: "•"}


def tips_page(
    hotel: Hotel,
    comparison: Comparison,
    rises: Sequence[Rise],
    topic: str | None,
    start: int,
    coverage: str | None = None,
) -> Content:
    """Five tips from `start`. A full page has room for one quote each, a short one for three."""
    tips = [tip for tip in comparison.tips if topic in (None, tip.topic)]
    page = tips[start : start + TOP_TIPS]
    title = f"Tips for {escape(hotel.name, 80)}" + (f" on {topic_name(topic)}" if topic else "")
    rivals = ", ".join(escape(name, 60) for name in comparison.rivals[:10])
    caveat = " ".join(filter(None, [coverage, caveat_sentence(comparison)]))
    summary = summary_sentence(comparison) if start == 0 and not topic else None
    body = [
        section(f"*{title}*\n{escape(summary or '')}".strip()),
        context(f"Against {rivals}" if rivals else None, escape(caveat, 600)),
        None if rivals else context("To choose some, press *Rivals* on deskbell's Home tab."),
    ]
    if start == 0:
        body += [section(f"📈 {rise_sentence(r)}") for r in rises[:2] if topic in (None, r.topic)]
    for tip in fixes_first(page):
        body += _tip(hotel, tip, comparison, quotes=3 if len(page) <= 2 else 1)
    if comparison.enough and not tips:
        body.append(section("No difference from your rivals is clear enough to act on."))
    if topic or not tips:
        body += _plain_counts(hotel, comparison, topic)
    more = len(tips) - start - len(page)
    next_page = button(
        f"More ({more})", "tips_more", f"{hotel.id} {start + len(page)} {topic or ''}"
    )
    return message(title, body, [actions(next_page if more > 0 else None)])


def evidence_page(
    hotel: Hotel,
    heading: str,
    shown: Sequence[tuple[ReadReview, int]],
    start: int,
    asked: tuple[str, str],
) -> Content:
    """Reviews, each with the sentence by which it counts. `asked` is the action and its subject."""
    page = shown[start : start + EVIDENCE_PAGE]
    body = [rich([paragraph(words(heading, 150, bold=True))])]
    for read, sentence in page:
        review = read.review
        rival = review.hotel if name_key(review.hotel or "") != name_key(hotel.name) else None
        label = "  ·  ".join(filter(None, [rival, rating_and_source(review), review.day_label]))
        quote = words(read.quote(sentence), QUOTE_CHARACTERS)
        body.append(rich([paragraph(link(review.url, label[:150])), quotation(quote)]))
    end = start + len(page)
    more = button("More", asked[0], f"{hotel.id} {end} {asked[1]}")
    count = context(f"{start + 1} to {end} of {plural(len(shown), 'review')}") if page else None
    return message("The reviews", body, [count, actions(more if end < len(shown) else None)])


def announcement(hotel: Hotel, comparison: Comparison, tips: Sequence[Tip]) -> Content:
    """It quotes no guest, so that it can stay in the channel when a review is erased."""
    title = f"{'A new tip' if len(tips) == 1 else 'New tips'} for {escape(hotel.name, 80)}"
    body = [block for tip in tips for block in _tip(hotel, tip, comparison, quotes=0)]
    return message(title, [section(f"*{title}*"), *body])


def _claim(tip: Tip, comparison: Comparison) -> list[Block]:
    text = " ".join([tip_sentence(tip, comparison), *tip_notes(tip, comparison)])
    heading = words(f"{_SIGNS[tip.kind]} {tip_heading(tip)}\n", 150, bold=True)
    return [paragraph(heading, words(text, 500))]


def _tip(hotel: Hotel, tip: Tip, comparison: Comparison, *, quotes: int) -> list[Block | None]:
    value = f"{hotel.id} 0 {tip.key}"
    return [
        rich([*_claim(tip, comparison), *(_quote(hotel, quote) for quote in tip.quotes[:quotes])]),
        actions(
            button("See the reviews", "tip_reviews", value),
            button("👍", "tip_up", value),
            button("👎", "tip_down", value),
        ),
    ]


def _quote(hotel: Hotel, quote: Quote) -> Block:
    parts = [words(quote.text, QUOTE_CHARACTERS)]
    if quote.hotel != hotel.name:
        parts.append(words(f" (at {quote.hotel})", 80, italic=True))
    if quote.url and len(quote.url) <= 300:
        parts += [words(" "), link(quote.url, "↗")]
    return quotation(*parts)


def _plain_counts(hotel: Hotel, comparison: Comparison, topic: str | None) -> list[Block]:
    wanted = [c for c in comparison.counts if c.topic == topic] if topic else comparison.most_raised
    if not wanted:
        return [section("No review speaks of this yet.")]
    rows = [
        section(
            f"*{topic_title(c.topic)}*: {count_sentence(c)}",
            button("Read complaints", "topic_complaints", f"{hotel.id} 0 {c.topic}")
            if c.our_complaints.count
            else None,
        )
        for c in wanted[:MOST_COUNTS]
    ]
    return [section(f"Of your latest {plural(comparison.reviews, 'review')}:"), *rows]
