"""From series and their vintages to a panel of signals."""
