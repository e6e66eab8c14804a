"""The one tie-break of the study, `score`, `monitor` and the SQL: a seeded hash of each row's id.

The hash uses only 64-bit integer arithmetic, so that operate/sql can repeat it in any database.
"""

import random

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

MODULUS = 2**31 - 1  # a prime whose square fits in 63 bits
HASHED_LENGTH = 48  # characters; ids that agree on all of these are ordered as text
CHUNK_ROWS = 100_000


def draw_hash_constants(seed: int) -> tuple[list[int], list[int]]:
    """Return a weight for each character position, and an offset for each squaring round."""
    generator = random.Random(seed)  # `random()` gives the same stream in every Python release
    values = [1 + int(generator.random() * (MODULUS - 1)) for _ in range(HASHED_LENGTH + 2)]
    return values[:HASHED_LENGTH], values[HASHED_LENGTH:]


def hash_ids(ids: pd.Series, seed: int) -> np.ndarray:
    """Return a weighted sum of each id's code points, squared twice to break up its linearity."""
    weights, offsets = draw_hash_constants(seed)
    width = int(ids.str.len().to_numpy().max(initial=1).clip(max=HASHED_LENGTH))
    hashes = np.empty(len(ids), np.int64)
    for start in range(0, len(ids), CHUNK_ROWS):
        chunk = slice(start, start + CHUNK_ROWS)
        code_points = ids.iloc[chunk].to_numpy(f"U{width}").view(np.uint32).reshape(-1, width)
        hashes[chunk] = code_points @ np.array(weights[:width]) % MODULUS
    for offset in offsets:
        hashes = (hashes * hashes + offset) % MODULUS
    return hashes


def make_tie_ids(ids: pd.Series | None, row_count: int) -> pd.Series:
    """Return the ids as text. A row without one takes its position, from 1."""
    if ids is not None and not ids.hasnans:
        return ids
    positions = pd.Series(pc.cast(pa.array(np.arange(row_count) + 1), pa.string()), dtype="str")
    return positions if ids is None else ids.reset_index(drop=True).fillna(positions)


def sort_by_priority(priority: np.ndarray, ids: pd.Series, seed: int) -> np.ndarray:
    """Return the row indices from the highest `priority` down, with ties in the order drawn."""
    keys = pa.table({"priority": -priority, "hash": hash_ids(ids, seed), "id": pa.array(ids.array)})
    return pc.sort_indices(keys, [(name, "ascending") for name in keys.column_names]).to_numpy()


def draw_tie_ranks(ids: pd.Series | None, row_count: int, seed: int) -> np.ndarray:
    """Return each row's rank in the draw. Among tied rows, the lowest rank is taken first."""
    order = sort_by_priority(np.zeros(row_count), make_tie_ids(ids, row_count), seed)
    ranks = np.empty(row_count, np.int64)
    ranks[order] = np.arange(row_count)
    return ranks
