"""Series in time: their spacing, their values and their predictors, past and future."""
