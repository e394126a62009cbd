"""Solutions, as solvers print them."""
