"""Human and machine scores side by side: tables, reports, exports and feedback sheets."""
