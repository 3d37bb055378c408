"""Getting the essays in, from files or by typing."""
