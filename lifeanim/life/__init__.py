"""Plain immutable values: boxes, cells, rules, topologies and patterns."""
