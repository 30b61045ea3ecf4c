"""One module per resource. The application serves the `router` of each."""
