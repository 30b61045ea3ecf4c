"""What a request goes through before its route: key, parameters and body."""
