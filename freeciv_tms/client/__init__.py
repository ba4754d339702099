"""The network protocol, orders and private servers."""
