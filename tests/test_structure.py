"""What holds for the code as a whole. `lint-imports` checks the layers."""

import ast
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import networkx as nx
import pytest

import sketchapp

ROOT = Path(sketchapp.__file__).parent


@pytest.fixture(scope="module")
def modules():
    """Each file's syntax tree, by its module's name."""
    return {
        ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
            path.read_bytes()
        )
        for path in ROOT.rglob("*.py")
    }


def imported_in(tree, modules):
    """Our own modules, wherever in the tree they are imported, even for type checking only."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in modules)
        elif isinstance(node, ast.ImportFrom) and node.module in modules:
            yield from (
                whole if (whole := f"{node.module}.{each.name}") in modules else node.module for each in node.names
            )


def test_no_files_import_each_other_in_a_circle(modules):
    graph = nx.DiGraph((name, other) for name, tree in modules.items() for other in imported_in(tree, modules))
    assert graph.has_edge("sketchapp.api", "sketchapp.document.methods")
    assert [sorted(circle) for circle in nx.strongly_connected_components(graph) if len(circle) > 1] == []


def test_no_function_imports_one_of_our_modules(modules):
    functions = (
        (name, node) for name, tree in modules.items() for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)
    )
    assert [f"{name}:{node.name}" for name, node in functions if any(imported_in(node, modules))] == []


def test_the_window_loads_no_solver_and_no_kernel():
    workspaces = ", ".join(f"sketchapp.gui.{name}.workspace" for name in ("sketch", "roofs", "lab"))
    code = f"import sys, sketchapp.gui.launch, {workspaces}; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert {"pyqtgraph.opengl", "OpenGL.GL"} <= loaded
    assert loaded & {"scipy", "numba", "OCP", "cv2"} == set()


def test_no_class_name_is_defined_twice(modules):
    homes = defaultdict(list)
    for name, tree in modules.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(name)
    assert {name: places for name, places in homes.items() if len(places) > 1} == {}
