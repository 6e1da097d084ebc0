"""A spelling corrector, and the grader that scores it."""
