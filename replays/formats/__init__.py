"""The file formats: one small module each, behind `base.Format`."""
