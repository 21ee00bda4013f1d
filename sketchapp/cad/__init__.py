"""From a solid to a part: exact dimensions, round holes and bosses, hollowing, and its drawing sheet."""
