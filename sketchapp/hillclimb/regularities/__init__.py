"""The twelve regularities of section 2.1, one to a file.

Each has `find`, which reads the drawing and lists the terms with their compliance factors, and `measure`, the
formula for one term in space. A regularity's value is the sum of compliance × measure over its terms, except for
MSDA and isometry, whose value is the spread of their measures.
"""
