"""The replay that opens in any browser."""
