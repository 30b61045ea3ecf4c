"""treecast: forecasts from a tree of signals, with intervals that hold."""
