"""What people decide: assignments, ratings, third readings and final scores."""
