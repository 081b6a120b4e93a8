"""Writes classification.txt: two models' answers, and what scikit-learn and statsmodels say.

A line is `truth | probabilities | another model's answers | the six figures, balanced accuracy, p`.
"""

from pathlib import Path

import numpy as np
from sklearn import metrics
from statsmodels.stats.contingency_tables import mcnemar

RNG = np.random.default_rng(1)
FILE = "bundles/cuspid.stats/src_test/cuspid/stats/classification.txt"


def line(cases: int, classes: int, true_classes: int, skill: float) -> str:
    """Classes from `true_classes` on are never true. One decimal makes many scores equal."""
    truth = RNG.integers(0, true_classes, cases)
    scores = np.round(RNG.random((cases, classes)) + skill * np.eye(classes)[truth], 1)
    given, other = scores.argmax(1), RNG.integers(0, classes, cases)
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        truth, given, average="macro", zero_division=np.nan
    )
    negatives = metrics.multilabel_confusion_matrix(truth, given)[:, 0]
    areas = [metrics.roc_auc_score(truth == c, scores[:, c]) for c in np.unique(truth)]
    agreement = metrics.confusion_matrix(given == truth, other == truth, labels=[False, True])
    figures = [
        metrics.accuracy_score(truth, given),
        np.mean(areas),
        recall,
        precision,
        np.mean(negatives[:, 0] / negatives.sum(1)),
        f1,
        metrics.balanced_accuracy_score(truth, given),
        mcnemar(agreement, exact=True).pvalue,
    ]
    parts = (truth, scores.ravel(), other, figures)
    return " | ".join(" ".join(f"{value:.12g}" for value in part) for part in parts)


if __name__ == "__main__":
    trials = [(40, 2, 2, 0.2), (60, 3, 3, 0.4), (30, 4, 3, 0.2), (12, 4, 2, 2.0), (9, 3, 3, -0.6)]
    text = "".join(line(*trial) + "\n" for trial in trials)
    (Path(__file__).resolve().parents[2] / FILE).write_text(text, encoding="utf-8")
