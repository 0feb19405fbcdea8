"""A row of coefficients for each place."""

import math

import numpy as np

from xlregress.core.inference.goodness import Goodness
from xlregress.core.methods.local.geographic import LocalFits, local_fits
from xlregress.core.model.settings import Settings
from xlregress.core.numerics.arrays import Array, norm, ratio, spread
from xlregress.results.cells import lined_up
from xlregress.results.table import Output, figures
from xlregress.sheet.data.analysis import Analysis
from xlregress.sheet.data.cache import cached_fit
from xlregress.sheet.data.dataset import Dataset
from xlregress.sheet.data.preparation import prepare
from xlregress.sheet.language.options import Options
from xlregress.vocabulary.errors import RegressionError, count


def local_coefficients(dataset: Dataset, model: str, options: Options) -> Output:
    columns = dataset.others["coordinates"]
    places = np.column_stack([columns.numbers(name) for name in columns.names])
    analysis = _global_analysis(dataset, model, options, places)
    fit = analysis.fit
    local = local_fits(fit, places[fit.sample.positions], options.bandwidth)

    y = fit.sample.y
    fitted = y * np.exp(-local.residuals) if fit.log_scale else y - local.residuals
    labels, values = list(fit.terms), list(fit.as_reported(local.coefficients))
    for kind, rows in (
        ("Standard Error", local.std_errors),
        ("t Stat", local.coefficients / local.std_errors),
    ):
        labels += [f"{kind} {term}" for term in fit.terms]
        values += list(rows)
    labels += ["Fitted", "Residual"]
    values += [fitted, y - fitted]
    positions, size = fit.sample.positions + dataset.gap, dataset.y.size + dataset.gap
    shown = len(values) if options.show else len(fit.terms)
    cells = [lined_up(column, positions, size) for column in values[:shown]]
    unexplained = ratio(norm(y - fitted, fit.sample.weights), spread(y, fit.sample.weights))
    overall = {
        "Bandwidth": local.bandwidth,
        "AICc": local.aicc,
        "Effective parameters": local.parameters,
        "Standard Error": local.sigma,
        "R Square of y": 1 - unexplained * unexplained,
    }
    return Output(
        fit.terms,
        cells[: len(fit.terms)],
        analysis.notes + _notes(analysis, local),
        named_rows=False,
        further=[Output(labels[:shown], cells, named_rows=False), figures(overall)],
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
    plain = Settings(settings.intercept, settings.baseline)
    for name, value, default in zip(Settings._fields, settings, plain, strict=True):
        if value != default:
            raise RegressionError(
                f'REGLOCAL fits by least squares and cannot use "{name.rstrip("_")}". Remove it.'
            )
    fit = cached_fit(prepared.sample, prepared.models[0], settings)
    return Analysis(fit, dataset, prepared, options)


def _notes(analysis: Analysis, local: LocalFits) -> tuple[str, ...]:
    fit, notes = analysis.fit, []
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
            f"#N/A marks {count(len(lonely), 'place')} with too few near neighbours to settle "
            f"every coefficient, the first in {fit.sample.place(lonely[0])}. Raise bandwidth."
        )
    if fit.log_scale:
        notes.append(
            f"The model was fitted on LN({fit.sample.y_name}): standard errors are on that scale."
        )
    return tuple(notes)
