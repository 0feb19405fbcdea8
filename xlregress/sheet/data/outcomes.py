"""A y that is a yes or no: which of its two values is the event, or how many of the trials were."""

from typing import NamedTuple

import numpy as np

from xlregress.core.methods import METHODS
from xlregress.core.methods.generalised.response import refuse
from xlregress.core.model.settings import Settings
from xlregress.core.model.table import Sample
from xlregress.core.numerics.arrays import Array
from xlregress.sheet.cells.grids import label_text, name_key
from xlregress.sheet.data.dataset import Dataset
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.messages import Message, Text
from xlregress.vocabulary.phrases import listing, quote

# In some languages the word for yes sorts before that for no.
_YES = frozenset(
    {"1", "true", "yes", "y", "ja", "oui", "sí", "si", "sì", "sim", "tak", "да", "так"}
)


class Outcome(NamedTuple):
    y: Array
    settings: Settings  # with the method and the event settled
    notes: tuple[Text, ...] = ()


def is_binary_method(settings: Settings) -> bool:
    distribution = METHODS[settings.method].profile.distribution
    return distribution is not None and distribution.is_binary


def read_outcome(dataset: Dataset, settings: Settings, is_method_given: bool) -> Outcome:
    """Two texts, or any two values under a method for yes or no, become 0 and 1."""
    name = dataset.y_name
    try:
        y = dataset.y.numbers(name)
    except RegressionError:
        y, levels, *_ = dataset.y.values(name, False)
        if levels is None or (len(levels) != 2 and not is_binary_method(settings)):
            raise
        if not is_method_given:
            settings = settings._replace(method="logistic")
        return _coded(dataset, y, dict(enumerate(levels)), settings, is_method_given)
    if settings.method == "ols" or settings.trials or not is_binary_method(settings):
        return Outcome(y, settings)
    if settings.event is None and ((y == 0) | (y == 1) | np.isnan(y)).all():
        return Outcome(y, settings)
    values = np.unique(y[~np.isnan(y)]).tolist()
    return _coded(dataset, y, {v: label_text(v) for v in values[:20]}, settings, True)


def _coded(
    dataset: Dataset, y: Array, names: dict[float, str], settings: Settings, is_method_given: bool
) -> Outcome:
    name = dataset.y_name
    if len(names) > 2 or settings.trials:
        raise RegressionError(
            f"method={settings.method} needs a y with two values, but {quote(name)} has "
            f"{listing(names.values(), 4)}. Recode it; or, for events out of a number of trials, "
            "give their count as y and add trials=<column of x>."
        )
    keys = {name_key(text): code for code, text in names.items()}
    if keys.keys() == {"0", "1"}:
        keys |= {"false": keys["0"], "true": keys["1"]}
    if settings.event is None:
        event = next((code for key, code in keys.items() if key in _YES - {"1"}), max(names))
    elif (event := keys.get(name_key(settings.event), np.nan)) not in names:
        raise RegressionError(
            f"event is {quote(settings.event)}, but {quote(name)} has only "
            f"{listing(names.values())}. Name one of those."
        )
    note = Message(
        "{why}{name} counts as 1 where it is {event}.{other}",
        why="" if is_method_given else "With two outcomes the method is logistic. ",
        name=quote(name),
        event=quote(names[event]),
        other=" The option event chooses the other." if is_binary_method(settings) else "",
    )
    if is_binary_method(settings):
        settings = settings._replace(event=names[event])
    return Outcome(np.where(np.isnan(y), np.nan, y == event), settings, (note,))


def as_shares(sample: Sample, trials_name: str) -> Sample:
    """From counts of events to their share of each row's trials."""
    events, trials = sample.y, sample.x.column(trials_name)
    cure = "Trials are whole numbers from 1. Correct it, or empty the cell to leave the row out."
    refuse(sample, (trials < 1) | (trials != np.rint(trials)), trials_name, trials, cure)
    is_wrong = (events < 0) | (events > trials) | (np.abs(events - np.rint(events)) > 1e-9)
    cure = f"With trials, y is a count of events: a whole number from 0 to {quote(trials_name)}."
    refuse(sample, is_wrong, sample.y_name, events, cure)
    return sample._replace(y=np.rint(events) / trials)
