"""The API: its `.proto` files and the code generated from them."""
