"""The tree of signals: their similarity, the spanning tree, and paths to its root."""
