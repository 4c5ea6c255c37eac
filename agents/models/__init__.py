"""Networks, their features, and the file that holds a trained one."""
