"""cardlog: version control for solitaire. This file lets tools follow relative imports."""
