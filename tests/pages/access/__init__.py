"""Who may reach which URL, and what may leave the site by any of them."""
