"""Giving the results out: feedback sheets and exports."""
