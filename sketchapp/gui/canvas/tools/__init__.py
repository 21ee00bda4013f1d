"""Each tool is a small state machine. `registry.py` lists them."""
