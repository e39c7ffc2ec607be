"""The API's services. A handler checks, calls and maps; it knows neither a rule nor a port."""
