"""Other tools' files, read into one neutral form."""
