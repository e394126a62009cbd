"""What the formats share. None of them imports another."""
