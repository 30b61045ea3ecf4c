"""Pure computation on arrays, which a notebook can use without the service."""
