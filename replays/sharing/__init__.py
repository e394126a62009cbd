"""Games on their way in and out of a library: audits, imports, exports and backups."""
