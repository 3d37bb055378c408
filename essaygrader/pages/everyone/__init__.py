"""The pages that need no role: logging in, one's own account, and the home page."""
