"""The ranking's cheap first pass, and the evidence that it lays out for the model.

This runs for every game, so it is written as a fixed number of array operations.
"""

from dataclasses import dataclass

import numpy as np

from knowledge.records import EVIDENCE, LINK, PROFILE, Array, Trait, run_starts
from knowledge.solver.clues import Clue, Relation, forbidden_labels
from knowledge.solver.paper import Pick
from knowledge.vocabulary import Vocabulary

FAMILIES = 32
WORDS = 48
# In sixteenths, by Relation.
_DISCOUNTS = np.array([16, 13, 10, 10, 8], np.uint16)
_INDEX_BITS = 20
_INDEX_MASK = (1 << _INDEX_BITS) - 1
_TRAITS = EVIDENCE.index("traits")
_CLUE_COLUMNS = [
    PROFILE.index(name)
    for name in ("family_headword", "family_lexicon_count", "family_corpus_count", "infinitive",
                 "adjective", "name")
]  # fmt: skip
_RELATIONS = np.eye(len(Relation), dtype=np.uint8) * 255
_TRAIT_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], 1, 7, "little") * 255

LINK_FEATURES = (
    *EVIDENCE,
    *(f"has_{name}" for name in EVIDENCE),
    *(f"trait_{str(trait.name).lower()}" for trait in Trait),
    *(f"relation_{relation.name.lower()}" for relation in Relation),
    *(f"clue_{PROFILE[column]}" for column in _CLUE_COLUMNS),
    "own_form", "own_weight", "same_gender_weight", "family_weight", "all_parts", "shared_phrase",
    "alike", "go_together", "near_neighbours",
)  # fmt: skip
WORD_FEATURES = (
    *PROFILE, "linked_clues", "own_clues", "weakest_link", "weakest_own_link", "share_of_family",
)  # fmt: skip


@dataclass(slots=True)
class Shortlist:
    """Possible answers. All but `words` and `word_features` are indexed by word, then by clue."""

    words: Array
    link_features: Array
    word_features: Array
    links: Array
    link_clue_words: Array
    linked: Array

    def picks(self, positions: Array) -> list[Pick]:
        links = self.links.take(positions, axis=0)
        columns = [self.link_clue_words.take(positions, axis=0), links["answer"], links["example"]]
        examples = np.stack(columns, axis=2) * self.linked.take(positions, axis=0)[:, :, None]
        return [
            Pick(
                word, [(clue, answer, example) if answer else None for clue, answer, example in row]
            )
            for word, row in zip(
                self.words.take(positions).tolist(), examples.tolist(), strict=True
            )
        ]


def shortlist(
    clues: list[Clue], rows: dict[int, bytes], vocabulary: Vocabulary
) -> Shortlist | None:
    """`rows` holds the links of every form of the clues, all of which must have some."""
    count = len(clues)
    table = np.array([
        (position, word, relation, len(rows[word]) // LINK.itemsize)
        for position, clue in enumerate(clues)
        for word, relation in clue.forms.items()
    ])  # fmt: skip
    links = np.frombuffer(b"".join([rows[word] for word in table[:, 1].tolist()]), LINK)
    sizes = table[:, 3]
    weights = links["evidence"][:, 0] * _DISCOUNTS.take(table[:, 2]).repeat(sizes) >> 4 | 1
    groups = vocabulary.group.take(links["answer"])

    # Each family's best link with each clue, whatever the forms.
    best = np.zeros((count, vocabulary.groups), np.uint16)
    np.maximum.at(best.ravel(), (table[:, 0] * vocabulary.groups).repeat(sizes) + groups, weights)
    totals = best.sum(axis=0, dtype=np.uint16)
    families, verbs = forbidden_labels(clues, vocabulary)
    totals[vocabulary.groups_of(families)] = 0
    strong = np.flatnonzero(totals > totals.max() // 4)
    if len(strong) > FAMILIES:
        strong = strong.take(totals.take(strong).argpartition(-FAMILIES)[-FAMILIES:])
    is_strong = np.zeros(vocabulary.groups, bool)
    is_strong[strong] = True
    chosen = np.flatnonzero(is_strong.take(groups))
    if not len(chosen):
        return None
    links, weights = links.take(chosen), weights.take(chosen)
    source = table.take(sizes.cumsum().searchsorted(chosen, "right"), axis=0)

    # The forms of those families, family by family, and each form's own best links.
    keys = groups.take(chosen).astype(np.int64) << 32 | links["answer"]
    forms = np.sort(keys)
    forms = forms.take(run_starts(forms))
    cells = forms.searchsorted(keys) * count + source[:, 0]
    own = np.zeros((len(forms), count), np.int64)
    np.maximum.at(
        own.ravel(), cells, weights.astype(np.int64) << _INDEX_BITS | np.arange(len(chosen))
    )
    lesser = np.zeros((len(forms), count), np.uint8)
    lesser.ravel()[cells.compress(source[:, 2] == Relation.LESSER_PART)] = 255

    words = forms & 0xFFFFFFFF
    starts = run_starts(forms >> 32)
    family_of = starts.searchsorted(np.arange(len(forms)), "right") - 1
    in_family = np.maximum.reduceat(own, starts).take(family_of, axis=0)
    own_weight = own >> _INDEX_BITS
    feminine = vocabulary.feminine.take(words)[:, None]
    in_gender = np.where(
        feminine,
        np.maximum.reduceat(own_weight * feminine, starts).take(family_of, axis=0),
        np.maximum.reduceat(own_weight * (1 - feminine), starts).take(family_of, axis=0),
    )

    merit = (2 * own_weight + (in_family >> _INDEX_BITS)).sum(axis=1)
    merit *= [verb not in verbs for verb in vocabulary.verb.take(words).tolist()]
    kept = np.argsort(-merit, kind="stable")[: min(WORDS, np.count_nonzero(merit))]
    if not len(kept):
        return None
    own, in_family = own.take(kept, axis=0), in_family.take(kept, axis=0)
    in_gender, lesser = in_gender.take(kept, axis=0), lesser.take(kept, axis=0)
    # A word's own link speaks for it, unless a sibling's is far stronger.
    is_own = (2 * own >= in_family) & (own > 0)
    shown = np.where(is_own, own, in_family) & _INDEX_MASK
    result = Shortlist(
        words.take(kept),
        np.empty(0),
        np.empty(0),
        links.take(shown),
        source[:, 1].take(shown),
        in_family > 0,
    )
    strengths = np.stack(
        [is_own * 255, own >> _INDEX_BITS, in_gender, in_family >> _INDEX_BITS, lesser], axis=2
    )
    _describe(result, clues, source[:, 2].take(shown), strengths.astype(np.uint8), vocabulary)
    return result


def _describe(
    result: Shortlist, clues: list[Clue], relations: Array, strengths: Array, vocabulary: Vocabulary
) -> None:
    """Fill in the features, in the order of LINK_FEATURES and WORD_FEATURES, scaled to 0-1."""
    size, count = result.linked.shape
    linked = result.linked[:, :, None]
    evidence = result.links["evidence"] * linked
    clue_words = [clue.parts[0][0] for clue in clues]
    clue_profiles = vocabulary.profiles.take(clue_words, axis=0).take(_CLUE_COLUMNS, axis=1)
    examples = np.where(result.linked, result.links["example"], 0)
    is_shared = ((examples[:, :, None] == examples[:, None, :]).sum(axis=2) > 1) & (examples > 255)
    parts = [
        evidence,
        (evidence > 0) * np.uint8(255),
        _TRAIT_BITS.take(evidence[:, :, _TRAITS], axis=0),
        _RELATIONS.take(relations, axis=0) * linked,
        np.broadcast_to(clue_profiles, (size, *clue_profiles.shape)),
        strengths,
        (is_shared * np.uint8(255))[:, :, None],
    ]
    features = np.empty((size, count, len(LINK_FEATURES)), np.float32)
    np.multiply(np.concatenate(parts, axis=2), np.float32(1 / 255), out=features[:, :, :-3])
    answers = vocabulary.vectors.take(vocabulary.vector.take(result.words), axis=0).astype(
        np.float32
    )
    asked = vocabulary.vectors.take(vocabulary.vector.take(clue_words), axis=0).astype(np.float32)
    features[:, :, -3] = answers @ asked.T
    features[:, :, -2] = answers @ (asked * vocabulary.signs).T
    features[:, :, -1] = 0
    result.link_features = features

    own, family = strengths[:, :, 1], strengths[:, :, 3]
    described = np.empty((size, len(WORD_FEATURES)), np.float32)
    described[:, : len(PROFILE)] = vocabulary.profiles.take(result.words, axis=0)
    described[:, -5] = result.linked.sum(axis=1) * (255 / count)
    described[:, -4] = (own > 0).sum(axis=1) * (255 / count)
    described[:, -3] = family.min(axis=1)
    described[:, -2] = own.min(axis=1)
    described[:, -1] = own.sum(axis=1) / family.sum(axis=1) * 255
    result.word_features = described * np.float32(1 / 255)
