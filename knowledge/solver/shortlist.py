"""The ranking's cheap first pass, and the evidence that it lays out for the model.

This runs for every game, so it is written as a fixed number of array operations.
"""

from dataclasses import dataclass

import numpy as np

from knowledge.records import EVIDENCE, LINK, PROFILE, Array, is_among, run_starts
from knowledge.solver.clues import Clue, Relation, forbidden_labels
from knowledge.solver.paper import Pick
from knowledge.vocabulary import Vocabulary

FAMILIES = 48
WORDS = 64
# In sixteenths, by Relation.
_DISCOUNTS = np.array([16, 13, 10, 10, 8], np.uint16)
# A link's weight and its position are packed in one number, so that a maximum finds both.
_POSITION_BITS = 20
_POSITION_MASK = (1 << _POSITION_BITS) - 1
_RELATIONS = np.eye(len(Relation), dtype=np.uint8) * np.uint8(255)
_CLUE_PROFILE = ("family_headword", "family_lexicon_count", "family_corpus_count", "infinitive")
_CLUE_COLUMNS = np.array([PROFILE.index(name) for name in _CLUE_PROFILE])

LINK_FEATURES = (
    *EVIDENCE,
    *(f"relation_{relation.name.lower()}" for relation in Relation),
    *(f"clue_{name}" for name in _CLUE_PROFILE),
    "own_weight",
    "family_weight",
    "alike",
    "go_together",
)
WORD_FEATURES = (*PROFILE, "linked_clues", "weakest_link", "share_of_family")


@dataclass(slots=True)
class Shortlist:
    """Possible answers. Beyond `words`, each array is indexed by word and then by clue.

    `links` are the best that each word has, or else that another of its forms has.
    `sources` gives the row of the table of clue forms that each came from.
    """

    words: Array
    links: Array
    sources: Array
    own_weights: Array
    family_weights: Array

    def picks(self, positions: Array) -> list[Pick]:
        links = self.links.take(positions, axis=0)
        columns = self.sources[positions, :, 1], links["answer"], links["example"]
        weights = self.family_weights.take(positions, axis=0)
        return [
            Pick(
                word,
                [
                    (clue, answer, example) if weight else None
                    for clue, answer, example, weight in zip(*row, strict=True)
                ],
            )
            for word, *row in zip(
                *(a.tolist() for a in (self.words[positions], *columns, weights)), strict=True
            )
        ]

    def features(self, clues: list[Clue], vocabulary: Vocabulary) -> tuple[Array, Array]:
        """LINK_FEATURES by word and clue, and WORD_FEATURES by word, on a scale of about 1."""
        own, family = self.own_weights, self.family_weights
        clue_words = [clue.parts[0][0] for clue in clues]
        linked = (family > 0)[:, :, None]
        relations_end = len(EVIDENCE) + len(Relation)
        links = np.zeros((*own.shape, len(LINK_FEATURES)), np.float32)
        links[:, :, : len(EVIDENCE)] = self.links["evidence"] * linked
        links[:, :, len(EVIDENCE) : relations_end] = (
            _RELATIONS.take(self.sources[:, :, 2], axis=0) * linked
        )
        links[:, :, relations_end:-4] = vocabulary.profiles.take(clue_words, axis=0).take(
            _CLUE_COLUMNS, axis=1
        )
        links[:, :, -4], links[:, :, -3] = own, family
        links *= np.float32(1 / 255)
        answers, asked = vocabulary.vectors_of(self.words), vocabulary.vectors_of(clue_words)
        links[:, :, -2] = answers @ asked.T
        links[:, :, -1] = answers @ (asked * vocabulary.signs).T

        words = np.empty((len(own), len(WORD_FEATURES)), np.float32)
        words[:, :-3] = vocabulary.profiles.take(self.words, axis=0)
        words[:, -3] = (family > 0).sum(axis=1) * (255 / len(clues))
        words[:, -2] = family.min(axis=1)
        words[:, -1] = own.sum(axis=1) * 255 / family.sum(axis=1)
        words *= np.float32(1 / 255)
        return links, words


def shortlist(
    clues: list[Clue], rows: dict[int, bytes], vocabulary: Vocabulary
) -> Shortlist | None:
    """`rows` holds the links of every form of the clues, all of which must have some."""
    clue_forms = np.array(
        [
            (position, word, relation, len(rows[word]) // LINK.itemsize)
            for position, clue in enumerate(clues)
            for word, relation in clue.forms.items()
        ]
    )
    positions, words, relations, sizes = clue_forms.T
    links = np.frombuffer(b"".join([rows[word] for word in words.tolist()]), LINK)
    weights = links["evidence"][:, 0] * _DISCOUNTS.take(relations).repeat(sizes) >> 4 | 1
    if Relation.LESSER_PART in relations.tolist():
        _halve_partial_links(weights, links["example"], clue_forms)
    groups = vocabulary.group.take(links["answer"])

    # Each family's best link with each clue, whatever the forms.
    best = np.zeros((len(clues), vocabulary.groups), np.uint16)
    np.maximum.at(best.ravel(), (positions * vocabulary.groups).repeat(sizes) + groups, weights)
    totals = best.sum(axis=0, dtype=np.uint16)
    families, verbs = forbidden_labels(clues)
    totals[vocabulary.groups_of(families)] = 0
    (strong,) = (totals > totals.max() // 4).nonzero()
    if len(strong) > FAMILIES:
        strong = strong.take(totals.take(strong).argpartition(-FAMILIES)[-FAMILIES:])
    is_strong = np.zeros(vocabulary.groups, bool)
    is_strong[strong] = True
    (chosen,) = is_strong.take(groups).nonzero()
    if not len(chosen):
        return None
    links = links.take(chosen)
    sources = clue_forms.take(sizes.cumsum().searchsorted(chosen, "right"), axis=0)

    # The forms of those families, family by family, and each form's own best links.
    keys = groups.take(chosen).astype(np.int64) << 32 | links["answer"]
    forms = np.sort(keys)
    forms = forms.take(run_starts(forms))
    own = np.zeros((len(forms), len(clues)), np.int64)
    packed = weights.take(chosen).astype(np.int64) << _POSITION_BITS | np.arange(len(chosen))
    np.maximum.at(own.ravel(), forms.searchsorted(keys) * len(clues) + sources[:, 0], packed)
    starts = run_starts(forms >> 32)
    family_of = starts.searchsorted(np.arange(len(forms)), "right") - 1
    family = np.maximum.reduceat(own, starts).take(family_of, axis=0)

    answers = forms & 0xFFFFFFFF
    merit = (2 * own + family).sum(axis=1) >> _POSITION_BITS
    merit[is_among(vocabulary.verb.take(answers), verbs)] = 0
    kept = (-merit).argsort(kind="stable")[: min(WORDS, np.count_nonzero(merit))]
    if not len(kept):
        return None
    own, family = own.take(kept, axis=0), family.take(kept, axis=0)
    # A word's own link speaks for it, unless a sibling's is far stronger.
    shown = np.where(2 * own >= family, own, family) & _POSITION_MASK
    return Shortlist(
        answers.take(kept),
        links.take(shown),
        sources.take(shown, axis=0),
        own >> _POSITION_BITS,
        family >> _POSITION_BITS,
    )


def _halve_partial_links(weights: Array, examples: Array, clue_forms: Array) -> None:
    """A clue of several words is linked as a whole by a phrase that its other words share."""
    positions, _, relations, sizes = clue_forms.T
    is_lesser = relations == Relation.LESSER_PART
    for position in set(positions[is_lesser].tolist()):
        lesser, main = (
            ((positions == position) & (is_lesser == wanted)).repeat(sizes)
            for wanted in (True, False)
        )
        is_partial = lesser.copy()
        is_partial[main] = ~is_among(examples[main], examples[lesser].tolist())
        weights[is_partial] = weights[is_partial] >> 1 | 1
