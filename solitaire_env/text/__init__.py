"""Reading what people and other programs write."""
