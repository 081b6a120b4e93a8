"""Writes expected.txt beside this script: samples, and what SciPy says about them.

Needs numpy and scipy. A line is `kind name | inputs ; separated | expected numbers`.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy import optimize, stats

Sample = NDArray[np.float64]
RNG = np.random.default_rng(3)


def line(kind: str, name: str, inputs: Sequence[Sample], expected: Sequence[float]) -> str:
    samples = " ; ".join(" ".join(f"{value:.10g}" for value in sample) for sample in inputs)
    return f"{kind} {name} | {samples} | {' '.join(f'{value:.12g}' for value in expected)}"


def draw(shape: str, n: int, shift: float = 0) -> Sample:
    """Normal values, skewed ones like Dice scores, or coarse ones with ties, and zeros too."""
    if shape == "skewed":
        return np.round(RNG.beta(4, 0.4, n) - 0.8 + shift, 8)
    values = RNG.normal(0.3 + shift, 1, n)
    if shape == "tied":
        return np.floor(values) + 0.5
    if shape == "zeros":
        return np.round(values)
    if shape == "one-zero":
        values[0] = 0
    return np.round(values, 6)


def one_sample(name: str, d: Sample) -> Iterator[str]:
    sd = float(np.std(d, ddof=1))
    yield line("summary", name, [d], [float(np.mean(d)), sd, *np.percentile(d, [25, 50, 75])])
    if sd > 0:
        yield line("shapiro", name, [d], stats.shapiro(d))
        yield line("paired-t", name, [d], [*stats.ttest_1samp(d, 0), float(np.mean(d)) / sd])
    kept = d[d != 0]
    if len(kept):
        ranks = stats.rankdata(abs(kept))
        yield line("wilcoxon", name, [d], [*stats.wilcoxon(d), ranks @ np.sign(kept) / ranks.sum()])


def two_samples(name: str, a: Sample, b: Sample) -> Iterator[str]:
    pooled = np.sqrt((len(a) * a.var() + len(b) * b.var()) / (len(a) + len(b) - 2))
    yield line("t", name, [a, b], [*stats.ttest_ind(a, b), (a.mean() - b.mean()) / pooled])
    dominance = float(np.sign(a[:, None] - b).mean())
    yield line("mann-whitney", name, [a, b], [*stats.mannwhitneyu(a, b), dominance])


def by_patient(n: int) -> str:
    """Two scans a patient, which are much alike: resampling scans would give too narrow a range."""
    first = draw("normal", n)
    second = np.round(first + RNG.normal(0, 0.1, n), 6)
    found = stats.bootstrap(
        ((first + second) / 2,), np.mean, n_resamples=100_000, method="percentile", rng=RNG
    )
    return line("bootstrap", str(n), [first, second], found.confidence_interval)


def lines() -> Iterator[str]:
    yield f"# Written by expected.py with SciPy {scipy.__version__}"
    for shape in ("normal", "skewed", "tied", "zeros", "one-zero"):
        # The sizes lie on both sides of each point at which a test changes its method.
        for n in (3, 4, 5, 6, 11, 12, 13, 14, 50, 51):
            yield from one_sample(f"{shape}-{n}", draw(shape, n))
    yield from one_sample("far-126", draw("normal", 126, 2))
    for shape in ("normal", "skewed", "zeros"):
        for m, n in ((3, 3), (3, 9), (8, 8), (9, 8), (9, 9), (40, 5), (30, 35)):
            yield from two_samples(f"{shape}-{m}-{n}", draw(shape, m), draw(shape, n, 0.1))
    yield from two_samples("far-8-200", draw("normal", 8), draw("normal", 200, 3))
    for shape in ("normal", "zeros"):
        for k, n in ((3, 4), (4, 20)):
            treatments = [draw(shape, n, 0.3 * i) for i in range(k)]
            chi, p = stats.friedmanchisquare(*treatments)
            yield line("friedman", f"{shape}-{k}-{n}", treatments, [chi, p, chi / n / (k - 1)])
    for m, n in ((1, 1), (5, 5), (4, 9), (9, 4), (16, 14)):
        cost = np.round(RNG.normal(0, 1, (m, n)), 4)
        partners = dict(zip(*optimize.linear_sum_assignment(cost), strict=True))
        yield line(
            "assignment", f"{m}-{n}", list(cost), [partners.get(row, -1) for row in range(m)]
        )
    yield by_patient(30)


if __name__ == "__main__":
    Path(__file__).with_name("expected.txt").write_text("\n".join(lines()) + "\n")
