"""Reading the results: tables of essays, the gradebook and the agreement report."""
