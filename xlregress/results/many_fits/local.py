"""A row of coefficients for each place."""

import math

import numpy as np

from xlregress.core.fitting.response import Topic
from xlregress.core.inference.goodness import Goodness
from xlregress.core.methods.local.geographic import LocalFits, local_fits
from xlregress.core.numerics.arrays import Array, norm, ratio, spread
from xlregress.results.table import ResultTable, figures, lined_up
from xlregress.sheet.data.analysis import Analysis
from xlregress.sheet.data.cache import cached_fit
from xlregress.sheet.data.dataset import Dataset
from xlregress.sheet.data.preparation import prepare
from xlregress.sheet.language.options import Options
from xlregress.vocabulary.errors import RegressionError
from xlregress.vocabulary.fields import Field, Key
from xlregress.vocabulary.messages import Message, Text
from xlregress.vocabulary.phrases import count


def local_coefficients(dataset: Dataset, model: str, options: Options) -> ResultTable:
    coordinates = dataset.others["coordinates"]
    places = np.column_stack([coordinates.numbers(name) for name in coordinates.names])
    analysis = _global_analysis(dataset, model, options, places)
    fit = analysis.fit
    local = local_fits(fit, places[fit.sample.positions], options.bandwidth)

    y = fit.sample.y
    fitted = fit.response.fitted(local.residuals)
    by_term = {
        Field.COEFFICIENT_OF: fit.response.as_reported(local.coefficients),
        Field.ERROR_OF: local.std_errors,
        Field.T_STAT_OF: local.coefficients / local.std_errors,
    }
    columns: dict[Key, Array] = {
        field.of(term): values
        for field, rows in by_term.items()
        for term, values in zip(fit.terms, rows, strict=True)
    }
    columns |= {Field.FITTED: fitted, Field.RESIDUAL: y - fitted}
    positions, size = dataset.reading.lined_up(fit.sample.positions)
    unexplained = ratio(norm(y - fitted, fit.sample.weights), spread(y, fit.sample.weights))
    overall: dict[Key, float] = {
        Field.BANDWIDTH: local.bandwidth,
        Field.AICC: local.aicc,
        Field.EFFECTIVE_PARAMETERS: local.parameters,
        Field.RESIDUAL_SD: local.sigma,
        Field.R_SQUARE_OF_Y: 1 - unexplained * unexplained,
    }
    return ResultTable(
        {key: lined_up(values, positions, size) for key, values in columns.items()},
        analysis.notes + _notes(analysis, local),
        shown_columns=len(fit.terms),
        further=[figures(overall)],
    )


def _global_analysis(dataset: Dataset, model: str, options: Options, places: Array) -> Analysis:
    needed = np.where(np.isnan(places).any(axis=1), np.nan, 0.0)
    prepared = prepare(dataset, [model], options, needed)
    settings = prepared.settings
    if prepared.models[0].equation is not None:
        raise RegressionError(
            "REGLOCAL cannot fit an equation in parameters. Choose a model that is linear in its "
            "coefficients."
        )
    for name in settings._replace(intercept=True, baseline=()).changed():
        raise RegressionError(f'REGLOCAL fits by least squares and cannot use "{name}". Remove it.')
    fit = cached_fit(prepared.sample, prepared.models[0], settings)
    return Analysis(fit, dataset, prepared, options)


def _notes(analysis: Analysis, local: LocalFits) -> tuple[Text, ...]:
    fit, notes = analysis.fit, list[Text]()
    overall = Goodness(fit).criteria[1]
    if local.is_global:
        notes.append(
            "By AICc no local fit is better than one fit for all places, so the coefficients "
            "hardly vary. To see local ones regardless, add the option bandwidth."
        )
    else:
        chosen = ", chosen by AICc" if analysis.options.bandwidth is None else ""
        notes.append(f"The Gaussian kernel's bandwidth is {local.bandwidth:.6g}{chosen}.")
        if math.isfinite(local.aicc + overall):
            notes.append(f"AICc is {local.aicc:.1f}, against {overall:.1f} for one fit to all.")
    lonely = np.flatnonzero(np.isnan(local.residuals))
    if len(lonely):
        notes.append(
            Message(
                "{undefined} marks {places} with too few near neighbours to settle every "
                "coefficient, the first in {row}. Raise bandwidth.",
                places=count(len(lonely), "place"),
                row=fit.sample.place(lonely[0]),
            )
        )
    return (*notes, *fit.response.caveats(Topic.LOCAL_FITS))
