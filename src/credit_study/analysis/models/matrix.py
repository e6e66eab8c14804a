"""An implicit design matrix, stored in five bytes for each row and input."""

from dataclasses import dataclass, replace

import numpy as np

from credit_study.analysis.models.terms import SIGNS, Additive, Term, get_column_slices
from credit_study.analysis.models.training import TrainingSet

CHUNK_ROWS = 2048


@dataclass(frozen=True)
class Block:
    """One input's columns. Row i is `term.table[cells[i]]`, interpolated by `fractions[i]`."""

    term: Term
    signs: np.ndarray  # each coefficient's sign constraint, or 0 if it is free
    cells: np.ndarray
    fractions: np.ndarray | None = None  # of the distance to the table's next row
    evidence: np.ndarray | None = None  # χ² by shape, for a learnt direction that may be refined

    @classmethod
    def from_term(cls, term: Term, rows: TrainingSet) -> Block:
        values, fractions = rows.frame[term.column], None
        if term.shape in ("codes", "steps"):
            cells = term.find_rows(values)
        else:
            special_rows = term.find_special_rows(values)
            positions = term.compute_positions(np.nan_to_num(values.to_numpy()))
            lower_nodes = np.floor(positions) if term.shape == "spline" else 0
            fractions = np.where(special_rows < 0, positions - lower_nodes, 0).astype(np.float32)
            cells = np.where(special_rows < 0, lower_nodes, special_rows)
        if not np.ptp(cells) and (fractions is None or not np.ptp(fractions)):
            term = replace(term, table=np.zeros_like(term.table))  # a constant has no effect
        signs = term.table[: term.first_level].any(axis=0) * SIGNS.get(term.direction, 0)
        return cls(term, signs, cells.astype(np.min_scalar_type(len(term.table))), fractions)

    def encode_rows(self, rows: TrainingSet) -> Block:
        """Return the same term and constraints on other rows."""
        return replace(Block.from_term(self.term, rows), signs=self.signs)

    def look_up(self, table: np.ndarray, rows: slice = slice(None)) -> np.ndarray:
        cells = self.cells[rows].astype(np.intp)
        values = table.take(cells, axis=0)
        if self.fractions is not None:
            increments = (table[1:] - table[:-1]).take(cells, axis=0)
            values += (increments.T * self.fractions[rows]).T
        return values

    def sum_by_cell(self, values: np.ndarray) -> np.ndarray:
        """Sum `values` by row of the table. An interpolated row is split between its two cells."""
        sums = np.bincount(self.cells, values, len(self.term.table))
        if self.fractions is not None:
            next_cell_sums = np.bincount(self.cells, values * self.fractions, len(sums))
            sums -= np.diff(next_cell_sums, prepend=0)
        return sums

    def sum_by_band(self, values: np.ndarray) -> np.ndarray:
        """Like `sum_by_cell`, without the cells of codes and missing values."""
        return self.sum_by_cell(values)[: self.term.first_level]


class DesignMatrix:
    """The matrix X: a column of ones, then the columns of each block."""

    def __init__(self, blocks: list[Block]) -> None:
        self.blocks = blocks
        self.row_count = len(blocks[0].cells)
        self.signs = np.concatenate([[0], *(block.signs for block in blocks)])
        term_slices = get_column_slices([block.term for block in blocks])
        self.slices = [slice(columns.start + 1, columns.stop + 1) for columns in term_slices]

    def select_columns(self, kept: np.ndarray) -> DesignMatrix:
        """Keep the columns in the mask `kept`. Drop emptied inputs, unless the user fixed them."""
        blocks = []
        for block, columns in zip(self.blocks, self.slices, strict=True):
            term = replace(block.term, table=block.term.table[:, kept[columns]])
            blocks.append(replace(block, term=term, signs=block.signs[kept[columns]]))
        remaining = [block for block in blocks if len(block.signs) or block.term.by_hand]
        return DesignMatrix(remaining or blocks[:1])

    def multiply(self, coefficients: np.ndarray) -> np.ndarray:
        """Return X·coefficients."""
        product = np.full(self.row_count, coefficients[0])
        for block, columns in zip(self.blocks, self.slices, strict=True):
            product += block.look_up(block.term.table @ coefficients[columns])
        return product

    def multiply_transposed(self, values: np.ndarray) -> np.ndarray:
        """Return Xᵀ·values."""
        products = [block.sum_by_cell(values) @ block.term.table for block in self.blocks]
        return np.concatenate([[values.sum()], *products])

    def compute_gram(self, weights: np.ndarray) -> np.ndarray:
        """Return Xᵀ·diag(weights)·X. Single precision affects Newton's steps, not their limit."""
        if all(block.fractions is None for block in self.blocks):
            return self._compute_gram_from_crosstabs(weights)
        tables = [block.term.table.astype(np.float32) for block in self.blocks]
        roots = np.sqrt(weights).astype(np.float32)[:, None]
        gram = np.zeros((len(self.signs), len(self.signs)))
        for start in range(0, self.row_count, CHUNK_ROWS):
            rows = slice(start, start + CHUNK_ROWS)
            pairs = zip(self.blocks, tables, strict=True)
            columns = [block.look_up(table, rows) for block, table in pairs]
            chunk = np.hstack([np.ones_like(roots[rows]), *columns])
            chunk *= roots[rows]
            gram += chunk.T @ chunk
        return gram + np.diag(1e-5 * gram.diagonal())  # rounding must not make it singular

    def _compute_gram_from_crosstabs(self, weights: np.ndarray) -> np.ndarray:
        """Without interpolation, cross-tabulating each pair of inputs is several times faster."""
        gram = np.zeros((len(self.signs), len(self.signs)))
        gram[0] = gram[:, 0] = self.multiply_transposed(weights)
        size = max(len(block.term.table) for block in self.blocks)
        for index, (first, rows) in enumerate(zip(self.blocks, self.slices, strict=True)):
            offsets = first.cells.astype(np.intp) * size
            for second, columns in zip(self.blocks[: index + 1], self.slices, strict=False):
                crosstab = np.bincount(offsets + second.cells, weights, size**2).reshape(size, size)
                left, right = first.term.table, second.term.table
                gram[rows, columns] = left.T @ crosstab[: len(left), : len(right)] @ right
                gram[columns, rows] = gram[rows, columns].T
        return gram

    def build_model(self, coefficients: np.ndarray, rows: TrainingSet) -> Additive:
        """Fold `coefficients` into the terms' tables, and centre each table on `rows`."""
        means, terms = self.multiply_transposed(rows.weights / rows.row_count), []
        for block, columns in zip(self.blocks, self.slices, strict=True):
            # Unlike a matrix product, this sums every row in one order: equal rows stay equal.
            table = ((block.term.table - means[columns]) * coefficients[columns]).sum(axis=1)
            terms.append(replace(block.term, table=table))
        return Additive(terms, float(means @ coefficients))
