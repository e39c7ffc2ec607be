"""The site's own face: its name, address and pages."""
