"""A folder for each game, what each must declare, and the list of them."""
