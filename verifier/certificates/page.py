"""A certificate as HTML, with each row's margin plotted against its alpha."""

from __future__ import annotations

import numpy as np
from markupsafe import Markup

from reference.kernels import Array
from verifier.certificates import text
from verifier.certificates.record import Certificate, Pair
from verifier.render.pages import render_page
from verifier.render.pictures.canvas import BLUE, GREY, RED, Plot, Span, span

PLOTTED_PAIRS = 3
GRID = 80  # of the rows that fall in one cell of this grid, one is drawn


def page(certificate: Certificate, template: str) -> str:
    pairs = text.worst_first(certificate)
    return render_page(
        template,
        certificate=certificate,
        headline=text.HEADLINES[certificate.verdict],
        facts=list(text.facts(certificate)),
        remarks=list(text.remarks(certificate)),
        tables=[text.conditions_table(pairs[0]), text.rows_table(pairs[0]), text.pairs_table(certificate)],
        plots=[(pair, _plots(pair)) for pair in pairs[:PLOTTED_PAIRS]],
    )


def _plots(pair: Pair) -> dict[str, Markup]:
    kkt = pair.condition("kkt")
    reach = 1.5 * max(kkt.value, kkt.limit)
    return {
        "All rows": _plot(pair, span([pair.margins.min(), pair.margins.max(), 1]), 0),
        "Near the margin": _plot(pair, (-reach, reach), 1),
    }


def _plot(pair: Pair, ys: Span, origin: float) -> Markup:
    """Optimal rows lie on a staircase: above 1 at alpha = 0, at 1 in between, below 1 at alpha = C."""
    hard = np.isinf(pair.C).all()
    shares = pair.alpha / ((abs(pair.alpha).max() or 1) if hard else np.where(pair.C > 0, pair.C, np.nan))
    points = np.column_stack([shares, pair.margins - origin])
    xs = span([np.nanmin(shares, initial=0), np.nanmax(shares, initial=1)], 0.06)
    plot = Plot(xs, ys, "alpha / largest alpha" if hard else "alpha / C", "y f(x) - 1" if origin else "y f(x)")
    level = 1 - origin
    plot.line([(0, ys[1]), (0, level), (1, level), (xs[1], level) if hard else (1, ys[0])], GREY, width=1.2)
    limit = pair.condition("kkt").limit
    if origin:
        for edge in (-limit, limit):
            plot.line([(xs[0], edge), (xs[1], edge)], GREY, width=0.8, dashed=True)
    slack = pair.condition("box").limit
    wrong = (pair.misses > limit) | (pair.alpha < -slack) | (pair.alpha > pair.C + slack)
    for chosen, colour in ((~wrong, BLUE), (wrong, RED)):
        for point in _thinned(points[chosen], xs, ys):
            plot.dot(point, colour, radius=2.8)
    return plot.finish()


def _thinned(points: Array, xs: Span, ys: Span) -> Array:
    low, high = np.transpose([xs, ys])
    points = points[((points >= low) & (points <= high)).all(axis=1)]
    cells = ((points - low) / (high - low) * GRID).astype(int)
    return points[np.unique(cells[:, 0] * (GRID + 1) + cells[:, 1], return_index=True)[1]]
