"""Finding the forecast that a request asks for, and serving the latest from memory."""
