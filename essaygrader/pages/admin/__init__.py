"""The admin's pages: accounts, the installation's status, and every exam's results at once."""
