"""cardlog's own files: the log, the page, the text record and the reply."""
