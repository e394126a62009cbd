"""From a file's bytes to a report on each of its games. `pipeline.py` lists the stages."""
