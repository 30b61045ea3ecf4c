"""The `paper` preset: the method of Feiler and Ajdler, to the letter."""
