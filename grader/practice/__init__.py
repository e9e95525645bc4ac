"""The practice loop that the server, the terminal, notebooks and the exported page all call."""
