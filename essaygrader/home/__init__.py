"""The pages that show each person their next step, which read from every app."""
