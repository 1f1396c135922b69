"""Rules that infer Assertions, and the user's verdicts on them."""
