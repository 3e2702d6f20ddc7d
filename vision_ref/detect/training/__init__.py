"""Training and exporting the networks. Only `fit`, `descent` and `namer` need torch to be imported."""
