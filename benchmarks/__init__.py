"""Speed and quality beside the peers. Each module is a command; see docs/figures.md."""
