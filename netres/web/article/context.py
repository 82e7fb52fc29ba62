"""What the model's second round sees: how the blocks around each block scored in the first."""

import numpy as np

from netres.web.article.features import from_anchor, shifted, window
from netres.web.article.outline import Outline
from netres.web.article.wording import Floats


def context_features(outline: Outline, scores: Floats) -> Floats:
    words, path = outline.words, outline.path
    mass = scores * words
    whole = mass.sum() + 1e-6
    rows = [scores, scores / scores.max(), *(shifted(scores, step) for step in (-2, -1, 1, 2))]
    section_mass, section_words = outline.totals(np.array([mass, words]))
    for level in outline.around[1:]:
        rows.append((section_mass[level] - mass) / (section_words[level] - words + 0.1))
        rows.append(section_mass[level] / whole)
    rows += [window(mass, reach) / window(words, reach) for reach in (2, 8)]
    rows.append((np.bincount(path, mass) / np.bincount(path, words))[path])
    rows.append((np.bincount(path, scores) / np.bincount(path))[path])
    rows.append(np.bincount(path, mass)[path] / whole)
    before = np.cumsum(mass) - mass
    rows += [before / whole, (whole - before - mass) / whole]
    # The section that would score the best F1 if it were taken whole, and the way to it.
    best = np.argmax(section_mass / (section_words + whole))
    at = np.arange(len(words))
    rows.append(np.maximum(outline.start[best] - at, at + 1 - outline.end[best]).clip(-5))
    sure = np.cumsum(mass * scores**2)
    rows += from_anchor(outline, int(np.argmax(sure >= 0.1 * sure[-1])), mass)
    facts = (whole, whole / words.sum(), (mass * scores).sum() / whole, section_mass[best] / whole)
    rows += [np.full(len(words), fact) for fact in facts]
    return np.array(rows)
