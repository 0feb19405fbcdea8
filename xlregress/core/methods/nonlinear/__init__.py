from xlregress.core.estimate import Method

METHODS: dict[str, Method] = {}
FOR_EQUATIONS: dict[str, Method] = {}
