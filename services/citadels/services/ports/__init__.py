"""The two ways in, gRPC and HTTP, which share every handler and every check."""
