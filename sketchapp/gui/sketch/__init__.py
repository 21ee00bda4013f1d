"""The workspace where a drawing becomes a solid."""
