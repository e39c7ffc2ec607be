"""The API as its `.proto` files describe it: the reference for people, and OpenAPI for tools."""
