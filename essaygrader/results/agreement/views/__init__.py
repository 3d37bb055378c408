"""The agreement report, the second reader and the comparison of methods."""
