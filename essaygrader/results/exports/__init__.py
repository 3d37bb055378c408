"""Results as files: tables for a spreadsheet, and a data folder for research."""
