"""The API's calls, and what keeps games running. It is internal: programs use the API."""
