"""The web interface: pages' parts, figures, escaping and interface text."""
