"""The web server around the pages: starting it, logging in, and its routes."""
