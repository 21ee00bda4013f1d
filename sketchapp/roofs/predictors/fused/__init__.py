"""The default predictor, which fuses all views, their depth and the cloud. `pipeline.py` tells the story."""
