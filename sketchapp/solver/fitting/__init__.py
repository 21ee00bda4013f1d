"""From a first guess to an exact shape: model selection among regularities, then constrained least squares."""
