"""A coroutine for each route of the API. Both clients run these."""
