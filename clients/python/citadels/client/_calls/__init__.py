"""The methods of `Client`: one class for each service of the API."""
