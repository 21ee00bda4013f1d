"""Learning the hill climb's weights from known solids: chapters 3 and 4 of the thesis."""
