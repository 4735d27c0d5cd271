import ast
from pathlib import Path

import pytest

import clustutor as ct

LAYERS = ["core", "reading", "algorithms", "explanations", "views", "teaching", "widgets"]
PACKAGE = Path(ct.__file__).parent


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_down_the_layers(layer):
    allowed = set(LAYERS[: LAYERS.index(layer)])
    for path in (PACKAGE / layer).rglob("*.py"):
        depth = len(path.relative_to(PACKAGE).parts)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == depth:
                used = [node.module.split(".")[0]] if node.module else [a.name for a in node.names]
                assert set(used) <= allowed, f"{path.name} imports {used}"
