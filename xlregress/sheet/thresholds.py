"""The rules of thumb behind every verdict and every plain-language finding."""

GOOD_R_SQUARE = 0.8
POOR_R_SQUARE = 0.5
GOOD_ERROR_PERCENT = 8.0
ACCEPTABLE_ERROR_PERCENT = 10.0

# Chaddock's scale: the least |r| that earns each word.
_STRENGTHS = (
    (0.9, "very strong"),
    (0.7, "strong"),
    (0.5, "noticeable"),
    (0.3, "moderate"),
    (0.1, "weak"),
)


def strength(r: float) -> str:
    return next((word for least, word in _STRENGTHS if abs(r) >= least), "negligible")
