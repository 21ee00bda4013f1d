"""Running the roof predictors from the inspector."""
