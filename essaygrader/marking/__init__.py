"""What people decide: assignments, marks, third readings and final scores."""
