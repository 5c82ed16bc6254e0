"""Threads articles into stories, each one event with its follow-ups. See docs/stories.md."""
