"""The tables, as the migrations must leave them."""
