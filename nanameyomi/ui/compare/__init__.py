"""The Compare page: what differs between outlets, periods and other groups."""
