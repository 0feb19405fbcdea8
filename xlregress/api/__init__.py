"""`xlregress.fit`: the same analysis from Python, on arrays, dicts and data frames."""
