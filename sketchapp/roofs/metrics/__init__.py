"""How far a predicted wireframe is from the true one."""
