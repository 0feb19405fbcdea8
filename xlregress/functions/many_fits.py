"""One model fitted many times."""

from xlregress.functions.example_sheet import ADS, SALES, Ref
from xlregress.functions.worksheet import worksheet_function
from xlregress.results.many_fits import parts as many_fits
from xlregress.results.many_fits.comparison import model_texts
from xlregress.results.many_fits.validation import validation_table
from xlregress.results.table import ResultTable
from xlregress.sheet.cells.values import Cells
from xlregress.sheet.data.dataset import read_dataset
from xlregress.sheet.data.scalars import whole_argument
from xlregress.sheet.language.honoured import FITTING
from xlregress.sheet.language.models import model_text
from xlregress.sheet.language.options import NO_OPTIONS, Options


@worksheet_function(SALES, ADS, honours=FITTING | {"level", "folds", "holdout"})
def REGVALIDATE(
    y: Cells,
    x: Cells = None,
    models: Cells = None,
    options: Options = NO_OPTIONS,
    weights: Cells = None,
) -> ResultTable:
    """How well each model forecasts rows that it has not seen, beside the plain mean: RMSE, MAE and
    more; for a yes or no, AUC, log loss and accuracy.

    The rows are dealt into ten fixed folds, or `folds`, and each fold is forecast from the others.
    For a series over time, `holdout=12` forecasts the last 12 rows from those before. Whatever a
    method chooses from the data, such as lambda, it chooses again each time.
    """
    dataset = read_dataset(y, x, weights, options)
    return validation_table(dataset, model_texts(models), options)


@worksheet_function(SALES, ADS, Ref("D1:D13"), honours=FITTING)
def REGBY(
    y: Cells,
    x: Cells,
    groups: Cells,
    model: Cells = None,
    options: Options = NO_OPTIONS,
    weights: Cells = None,
) -> ResultTable:
    """Fits the model to each group of rows, and returns a row of coefficients, standard errors, n
    and R Square for each.

    A group that cannot be fitted shows `#N/A`, and a note says why.
    """
    dataset = read_dataset(y, x, weights, options, groups=groups)
    return many_fits.by_group(dataset, model_text(model), options)


@worksheet_function(SALES, ADS, 9.0, honours=FITTING)
def REGROLLING(
    y: Cells,
    x: Cells,
    window: Cells,
    model: Cells = None,
    options: Options = NO_OPTIONS,
    weights: Cells = None,
) -> ResultTable:
    """Fits the model to each run of consecutive rows, and returns a row of coefficients, standard
    errors, n and R Square for each window.

    `Last row` counts from the top of the range. A window keeps its length where rows are missing,
    and `Observations` says how many it used.
    """
    dataset, size = read_dataset(y, x, weights, options), whole_argument(window, "window", 10**7)
    return many_fits.by_window(dataset, model_text(model), size, options)
