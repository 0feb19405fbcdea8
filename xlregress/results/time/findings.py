"""What a forecast found, and how it did on held-out periods, in plain words."""

from collections.abc import Iterator, Sequence

from xlregress.core.forecasting.ahead import Forecast, Season
from xlregress.core.forecasting.holdout import Holdout
from xlregress.core.numerics.distributions import t_critical
from xlregress.results.findings.sentences import figure
from xlregress.sheet.time.predictors import Term
from xlregress.sheet.time.series import Series
from xlregress.vocabulary.phrases import count, percent

_FEW = 8  # values, below which even the trend is a guess


def findings(
    series: Series, forecast: Forecast, terms: Sequence[Term], level: float
) -> Iterator[str]:
    noun, name = series.timeline.noun, series.dataset.y_name
    each = f"{'an' if noun == 'hour' else 'a'} {noun}"
    change = f"{'rising' if forecast.trend > 0 else 'falling'} by {_size(forecast.trend)} {each}"
    # A trend that the whole history would not lift above the noise is not worth a figure.
    noise = max(forecast.typical_error, 1e-9 * abs(forecast.forecasts[0]))
    trend = f"is {change}" if abs(forecast.trend) * forecast.count > noise else "has no clear trend"
    yield (
        f"From {count(forecast.count, noun)}: {name} {trend}. {_season(series, forecast)} "
        f"A forecast one {noun} ahead is typically off by {_size(_typical(forecast))}."
    )
    margins = t_critical(level, forecast.df) * forecast.effect_errors
    if terms:
        yield " ".join(
            _effect(term, name, effect, margin, level)
            for term, effect, margin in zip(terms, forecast.effects, margins, strict=True)
        )
    if forecast.count < _FEW:
        yield "So short a history gives only a rough forecast. Add earlier periods if you can."


def naive_name(series: Series, naive_season: int) -> str:
    cycle = series.timeline.cycle
    if naive_season == 1:
        return "same as the last value"
    return f"same as last {cycle.noun if len(cycle.names) == series.season else 'season'}"


def holdout_finding(series: Series, held: Holdout, level: float) -> str:
    naive = naive_name(series, held.naive_season)
    return (
        f"With the last {count(len(held.actual), series.timeline.noun)} held back, the forecasts "
        f"were off by {_size(held.accuracy.mae)} on average, against "
        f'{_size(held.naive_accuracy.mae)} for "{naive}". The {percent(level)} limits held '
        f"{held.coverage:.0%} of the values."
    )


def _typical(forecast: Forecast) -> float:
    is_exact = forecast.carry_forward != forecast.carry_forward
    return 0.0 if is_exact else forecast.typical_error


def _size(value: float) -> str:
    return figure(abs(float(value)), 3)


def _season(series: Series, forecast: Forecast) -> str:
    if forecast.season:
        return _peaks(series, forecast.season)
    if forecast.too_short_for_season:
        cycles = count(2 * series.season, series.timeline.noun)
        return f"No season was fitted, since that needs two full cycles, or {cycles}."
    if series.season > 1:
        return "No seasonal pattern stands out from the noise."
    if series.timeline.spacing.unit == "period":
        return "No season was fitted: for one, give dates as time, or an option such as season=12."
    return "No season was fitted."


def _peaks(series: Series, season: Season) -> str:
    names, order = series.timeline.seasons(series.season)
    pattern = season.pattern[order]

    def at(k: int) -> str:
        name, value = names[k], float(pattern[k])
        where = name if isinstance(name, str) else f"period {name:g} of {series.season}"
        if season.multiplicative:
            return f"{where} ({value - 1:+.{0 if abs(value - 1) >= 0.095 else 1}%})"
        return f"{where} ({'+' if value >= 0 else '-'}{_size(value)})"

    high, low = at(int(pattern.argmax())), at(int(pattern.argmin()))
    return f"The seasonal high is {high}, and the low {low}."


def _effect(term: Term, name: str, effect: float, margin: float, level: float) -> str:
    by = f"{_size(effect)} {'higher' if effect > 0 else 'lower'}"
    if term.level is not None:
        text = f"Where {term.column} is {term.level}, {name} is {by} than with {term.baseline}"
    elif term.is_flag:
        text = f"Where {term.column} is TRUE, {name} is {by}"
    else:
        text = f"For each 1 more of {term.column}, {name} is {by}"
    doubt = ", which could be chance" if margin >= abs(effect) else ""
    return f"{text} (±{_size(margin)} at {percent(level)}){doubt}."
