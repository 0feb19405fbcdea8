"""Arrays, distributions, ranks and the least-squares solver. Nothing here knows of a model."""
