"""Models whose walk-forward forecasts become signals."""
