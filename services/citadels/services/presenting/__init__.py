"""Turns the server's own objects into the API's messages."""
