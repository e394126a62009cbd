"""Many games at a time, into a library and out of it: audits, imports and exports."""
