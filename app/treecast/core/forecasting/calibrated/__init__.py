"""The `calibrated` preset: the same tree and path, estimated so that the numbers hold."""
