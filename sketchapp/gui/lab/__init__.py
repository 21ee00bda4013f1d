"""The Lab: known objects to draw from, and learning the hill climb's weights on them."""
