"""Series: described, defined and changed."""
