"""The scikit-learn interface and the input validation that the two classifiers share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_array, check_scalar, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from credit_study.analysis import validation
from credit_study.analysis.bins import Clients
from credit_study.analysis.bootstrap import ClientIds, encode_clients
from credit_study.analysis.labels import parse_flag
from credit_study.analysis.models.solver import FairnessPenalty, Loss
from credit_study.analysis.models.terms import Additive
from credit_study.analysis.models.training import Input, TrainingSet
from credit_study.analysis.validation import FrameLike


class UnknownBadClassError(ValueError, AttributeError):
    """An AttributeError too, so that `hasattr` and a notebook's display survive it."""


@dataclass(repr=False, eq=False, kw_only=True)
class AdditiveClassifier(ClassifierMixin, BaseEstimator):
    """The base of `MonotoneGAM` and `Scorecard`, which document its parameters."""

    rising: Sequence[Any] = ()
    falling: Sequence[Any] = ()
    categories: Sequence[Any] = ()
    codes: Mapping[Any, Sequence[float]] | None = None
    floor: int = 1
    balanced: bool = False
    pos_label: Any = None

    def fit(
        self,
        X: FrameLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        clients: ClientIds = None,
        fairness_penalty: FairnessPenalty | None = None,
    ) -> Self:
        """Fit the model.

        Parameters
        ----------
        X : DataFrame or array
            Numbers, text and missing values. Parameters refer to an array's columns by index.
        y : array-like
            The outcome, with two classes.
        sample_weight : array-like, optional
            A row of weight 2 counts as two rows. Weights that average under 1 are rescaled to 1.
        clients : array-like, optional
            Each row's client id, for `floor`, if clients have several rows.
        fairness_penalty : FairnessPenalty, optional
            A penalty on the ratio of two groups' false-alarm rates.

        Returns
        -------
        self
        """
        frame = self._to_frame(X, reset=True)
        self._check_parameters()
        outcomes = column_or_1d(validation.to_pandas(y), warn=True)
        validation.check_length(outcomes, "y", len(frame))
        if (is_missing := pd.isna(outcomes)).any():
            raise ValueError(
                f"`y` must have no missing values; got NaN in row {is_missing.argmax()}."
            )
        check_classification_targets(
            check_array(outcomes, ensure_2d=False, dtype=None, input_name="y")
        )
        weights = _to_weights(sample_weight, len(outcomes))
        self._fit_classes(outcomes[weights > 0])
        if len(self.rising) or len(self.falling) or fairness_penalty:
            self._check_bad_class("`rising`, `falling` or `fairness_penalty`")
        frame = self._fit_column_types(frame)

        row_clients = Clients(encode_clients(len(outcomes), clients), self.floor)
        bad = outcomes == self.classes_[self._bad_index]
        rows = TrainingSet(frame, bad, weights, row_clients, self._is_bad_class_known)
        if not weights.all():
            rows = rows.take(weights > 0)
            fairness_penalty = fairness_penalty and fairness_penalty.select_rows(weights > 0)
        inputs = [self._describe_input(name) for name in frame]
        loss = Loss.from_training_set(rows, self.balanced, fairness_penalty)
        self._model = self._fit_model(inputs, rows, loss)
        return self

    @property
    def model_(self) -> Additive:
        """The fitted lookup tables, in log-odds of the bad outcome."""
        check_is_fitted(self, "_model")
        self._check_bad_class("Reading points, tables or contributions")
        return self._model

    def predict_proba(self, X: FrameLike) -> np.ndarray:
        """Predict the probability of each class.

        Parameters
        ----------
        X : DataFrame or array
            The columns that `fit` saw, in the same order.

        Returns
        -------
        ndarray of shape (rows, 2)
            The columns follow `classes_`.
        """
        frame = self._prepare_inputs(X)
        risk = self._model.predict_risk(frame)
        return np.column_stack([1 - risk, risk] if self._bad_index else [risk, 1 - risk])

    def predict(self, X: FrameLike) -> np.ndarray:
        """Predict the more probable class. To decide on cost, use `decide`.

        Parameters
        ----------
        X : DataFrame or array
            The columns that `fit` saw, in the same order.

        Returns
        -------
        ndarray
            A label from `classes_` for each row.
        """
        indices = self.predict_proba(X).argmax(axis=1)
        return self.classes_[indices]

    def contributions(self, X: FrameLike) -> pd.DataFrame:
        """Compute what each input adds to `model_.base`, in log-odds of the bad outcome.

        Parameters
        ----------
        X : DataFrame or array
            The columns that `fit` saw, in the same order.

        Returns
        -------
        DataFrame
            A column for each input that the model uses.
        """
        return self.model_.explain(self._prepare_inputs(X))[1]

    def _fit_model(self, inputs: list[Input], rows: TrainingSet, loss: Loss) -> Additive:
        raise NotImplementedError

    def _check_parameters(self) -> None:
        check_scalar(self.floor, "floor", Integral, min_val=1)
        for parameter in ("rising", "falling", "categories"):
            validation.check_list(getattr(self, parameter), parameter)
            self._check_names(getattr(self, parameter), parameter)
        self._check_lists_by_input(self.codes, "codes", Real)

    def _check_names(self, names: Iterable[Any], parameter: str) -> None:
        for name in names:
            if name not in self._columns:
                raise ValueError(f"{name!r} is not among the inputs, but `{parameter}` names it.")

    def _check_lists_by_input(self, lists: Any, parameter: str, item_type: type) -> None:
        if lists is None:
            return
        if not isinstance(lists, Mapping):
            raise ValueError(f"`{parameter}` must be a dict from input to list; got {lists!r}.")
        self._check_names(lists, parameter)
        for name, items in lists.items():
            validation.check_list(items, f"{parameter}[{name!r}]")
            if not all(isinstance(item, item_type) for item in items):
                raise ValueError(f"`{parameter}[{name!r}]` must hold numbers; got {items!r}.")

    def _fit_classes(self, y: np.ndarray) -> None:
        self.classes_ = np.unique(y)
        labels = self.classes_.tolist()
        if len(labels) != 2:
            raise ValueError(
                f"Only binary classification is supported; `y` has {len(labels)} classes."
            )
        if self.pos_label not in (None, *labels):
            raise ValueError(f"`pos_label` must be one of {labels}; got {self.pos_label!r}.")
        self._bad_index = 1 if self.pos_label is None else labels.index(self.pos_label)
        self._is_bad_class_known = self.pos_label is not None or isinstance(labels[0], Real)

    def _check_bad_class(self, purpose: str) -> None:
        if not self._is_bad_class_known:
            raise UnknownBadClassError(
                f"{purpose} needs the bad class, and `y` has the text labels "
                f"{self.classes_.tolist()}. Set `pos_label` to the bad one."
            )

    def _fit_column_types(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Record which columns hold labels, and return `frame` with every column converted."""
        self._label_columns = [name for name in frame if validation.has_labels(frame[name])]
        self._flag_labels = dict[Any, dict[Any, str]]()
        for name in self._label_columns:
            if not self._is_declared_category(name):
                validation.check_not_misread(frame[name])
        frame = self._convert_columns(frame, self._columns)
        for name, values in frame.items():
            if name in self._label_columns:
                labels = values.cat.categories.tolist()
                if labels and all(parse_flag(label) is not None for label in labels):
                    self._flag_labels[name] = {parse_flag(label): label for label in labels}
            elif np.isinf(values.to_numpy()).any():
                raise ValueError(f"`{name}` must hold finite numbers; got infinity.")
        return frame

    def _is_declared_category(self, name: Any) -> bool:
        return name in list(self.categories)

    def _describe_input(self, name: Any) -> Input:
        """A Y/N flag is fitted as 1/0, and a category with a direction as an amount."""
        codes = tuple((self.codes or {}).get(name, ()))
        is_rising, is_falling = name in list(self.rising), name in list(self.falling)
        if is_rising and is_falling:
            raise ValueError(f"{name} is both rising and falling. Keep it in one list.")
        if is_rising or is_falling:
            return Input(name, False, codes, "rising" if is_rising else "falling")
        is_text = name in self._label_columns and name not in self._flag_labels
        return Input(name, is_text or self._is_declared_category(name), codes)

    def _prepare_inputs(self, X: FrameLike) -> pd.DataFrame:
        check_is_fitted(self, "_model")
        # On a few thousand rows, scikit-learn's checks would take a third of the time.
        is_known = isinstance(X, pd.DataFrame) and len(X) and X.columns.tolist() == self._columns
        frame = X if is_known else self._to_frame(X, reset=False)
        return self._convert_columns(frame, self._model.columns)

    def _to_frame(self, X: Any, reset: bool) -> pd.DataFrame:
        X = validation.to_pandas(X)
        if not (is_frame := isinstance(X, pd.DataFrame)):
            X = check_array(X, dtype=None, ensure_all_finite=False)
        frame = validation.to_frame(validate_data(self, X, reset=reset, skip_check_array=True))
        columns = frame.columns.tolist()
        if reset:
            if not columns:
                raise ValueError("`X` must have at least one column; got none.")
            self._columns = columns
        elif columns != self._columns:
            # scikit-learn compares column names only if they are strings.
            if is_frame and not isinstance(columns[0], str):
                raise ValueError(f"`X` must have the columns {self._columns}; got {columns}.")
            frame.columns = self._columns
        return frame

    def _convert_columns(self, frame: pd.DataFrame, names: list[Any]) -> pd.DataFrame:
        """Return `frame` with the columns `names` as categoricals or float64."""
        converted: dict[Any, Any] = {}
        for name, dtype in zip(self._columns, frame.dtypes.tolist(), strict=True):
            if name in names and name in self._label_columns:
                converted[name] = validation.to_labels(frame[name], self._flag_labels.get(name))
            elif name in names and dtype != np.float64:
                codes = (self.codes or {}).get(name, ())
                converted[name] = validation.to_amounts(frame[name], codes)
        if converted:
            frame = frame.copy(deep=False)
            for name, values in converted.items():
                frame[name] = values
        return frame

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.classifier_tags.multi_class = False
        return tags


def _to_weights(sample_weight: ArrayLike | None, row_count: int) -> np.ndarray:
    if sample_weight is None:
        return np.ones(row_count)
    if np.isscalar(sample_weight):
        sample_weight = np.full(row_count, sample_weight)
    weights = validation.to_finite(np.asarray(sample_weight), "sample_weight", row_count)
    if weights.min() < 0 or not weights.any():
        raise ValueError(
            "`sample_weight` must be non-negative and not all zero; got values from "
            f"{weights.min():g} to {weights.max():g}."
        )
    # Band sizes and evidence are counted in rows, so weights that sum to 1 would fit nothing.
    return weights / min(weights[weights > 0].mean(), 1)
