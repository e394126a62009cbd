"""Games that other programs saved."""
