"""The numbers behind the Compare page. docs/compare.md gives the formulas."""
