# Writes r_loess.csv: run `Rscript recipe.R` in this folder. test_loess.py builds the same data.
i <- 1:400
data <- data.frame(u = 10 * ((i * 0.6180339887) %% 1)^2, v = 3 * ((i * 0.7548776662) %% 1))
data$y <- sin(data$u) + data$v^2 / 4 + sin(i * i) / 3
data$w <- 1 + i %% 3
new <- data.frame(u = c(0.5, 4, 9, 11), v = c(0.2, 1.5, 2.5, 1))
figures <- function(case, formula, rows, span, weighted = FALSE) {
  part <- data[1:rows, ]
  if (!weighted) part$w <- 1
  fit <- loess(formula, part, w, span = span, surface = "direct", statistics = "exact")
  at <- predict(fit, new, se = TRUE)
  paste(c(case, sprintf("%.14g", c(fit$trace.hat, fit$s, at$fit, at$se.fit))), collapse = ",")
}
writeLines(c(
  figures("small", y ~ u, 30, 0.75),
  figures("large", y ~ u, 400, 0.75),
  figures("narrow", y ~ u, 400, 0.1),
  figures("wide", y ~ u, 400, 2),
  figures("two", y ~ u + v, 200, 0.5),
  figures("two wide", y ~ u + v, 200, 2),
  figures("weighted", y ~ u, 400, 0.3, TRUE)
), "r_loess.csv")
