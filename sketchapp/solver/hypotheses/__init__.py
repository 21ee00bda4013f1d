"""Ways of joining up the drawn lines other than as they were drawn, and of adding those that were left out."""
