from xlregress.core.estimate import Method

METHODS: dict[str, Method] = {}
