"""Published forecasts: how they are made, held in memory and read back."""
