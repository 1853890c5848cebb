"""With FILE, lists the mutants that cosmic-ray makes of it. With FILE OPERATOR OCCURRENCE, prints one of them."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names
from parso.tree import NodeOrLeaf


def in_annotation(node: NodeOrLeaf) -> bool:
    """Annotations are never evaluated, so a change to the `|` of a type has no effect."""
    while (parent := node.parent) is not None:
        before = node.get_previous_sibling()
        if before == "->" or (before == ":" and parent.type in ("tfpdef", "annassign")):
            return True
        node = parent
    return False


def mutants(source: str) -> Iterator[dict[str, object]]:
    nodes = list(ast_nodes(get_ast(source)))
    for name in operator_names():
        kind = get_operator(name)
        if kind.arguments():
            continue
        places = [(node, start) for node in nodes for start, _ in kind().mutation_positions(node)]
        for occurrence, (node, (line, column)) in enumerate(places):
            if not in_annotation(node):
                yield {"operator": name, "occurrence": occurrence, "line": line, "column": column}


if __name__ == "__main__":
    text = Path(sys.argv[1]).read_text(encoding="utf-8")
    if len(sys.argv) == 2:
        json.dump(list(mutants(text)), sys.stdout)
    else:
        sys.stdout.buffer.write(mutate_code(text, get_operator(sys.argv[2])(), int(sys.argv[3])).encode())
