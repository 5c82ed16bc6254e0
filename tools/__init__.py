"""Programs for those who change the code. They are not part of the wheel."""
