"""What runs beside a user's code: loading it, calling it, and turning what happens into plain data."""
