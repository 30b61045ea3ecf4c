"""From an upload's body to stored observations."""
