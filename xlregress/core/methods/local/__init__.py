"""Regression with no fixed form: each point is fitted from the rows near it."""

from xlregress.core.fitting.method import Method
from xlregress.core.methods.local.kernel import kernel
from xlregress.core.methods.local.loess import loess

METHODS: dict[str, Method] = {
    "loess": Method(loess, frozenset({"weights", "span"})),
    "kernel": Method(kernel, frozenset({"weights"})),
}
