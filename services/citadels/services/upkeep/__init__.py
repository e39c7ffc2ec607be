"""Looking after a site: daily backups, pruning, and the log that its status reads."""
