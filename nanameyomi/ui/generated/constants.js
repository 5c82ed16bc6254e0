// Written by `python -m tools.generate_protocol` from the Python source. Do not edit.
export const ACTIONS_PATH = "/actions";
export const BY_MARKS = ["unread", "starred", "picked", "followed"];
export const COLUMN_PREFIX = "in.";
export const DEFAULT_SHARE = 0.2;
export const HIGHLIGHT_NAMES = ["plain", "sub", "main", "hit", "removed", "added"];
export const LANGUAGE_KEY = "lang";
export const LIKE_PARAMETER = "like";
export const MAX_TYPED_WEIGHT = 1000;
export const PLOTLY_PATH = "/plotly";
export const STEP_SHARES = [0, 0.1, 0.2, 0.35, 0.5, 1];
export const VISITOR_HEADER = "X-Nanameyomi-Visitor";
