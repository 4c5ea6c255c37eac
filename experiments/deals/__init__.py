"""Choosing deals, solving them in bulk, and building catalogues."""
