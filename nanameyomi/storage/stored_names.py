"""The names under which dataclasses' fields are stored, as array files or as JSON keys.

They are part of the format. So a field can be renamed by changing its entry here, and a field
that has no entry cannot be stored. A new field needs a default if old corpora lack it.
"""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, TypeVar

Record = TypeVar("Record")

# The fields of each class. One that is stored under another name is written field=stored.
_NAMES = {
    "Tree": """branch_offsets order start stop
        rule_offsets rule_terms rule_values rule_coverage rule_scores=rule_merit
        name_lengths min_scores""",
    "Vocabulary": """characters character_offsets name_share verb_share keys key_terms
        passed_over repeated_passages repeats rule_flags""",
    "Postings": "keys offsets rows counts lengths",
    "Effort": """n_articles n_terms n_splits terms_per_split terms_per_split_by_paper_bound
        n_split_tests n_ward_cells seconds""",
    "IndexShard": "postings texts variants",
    "Texts": "units ends pair_blocks",
    "Variants": "keys spellings",
    "Rewrites": "signatures days groups=stories",
    "Manifest": """folders settings edits n_rows n_analysed n_articles n_removed n_erasures n_terms
        n_main_branches finished added_on first_new n_fitted fitted_edits seconds effort
        earlier_fits""",
    "IndexFolders": "terms rewrites fitted tree search growing",
    "GrowingFile": "folder array n_rows n_bytes checksum stamp",
    "TreeSettings": "criterion leaf_size max_branches lead_only",
    "Edit": "kind words anchor places row id",
    "Anchor": "fitted node size sample n_rows name name_words made_by part",
    "ReadOptions": (
        "encoding columns sheet date_order as_given usual by_paragraph split_at has_header"
    ),
}


def stored_names(kind: type) -> dict[str, str]:
    """Map each field of a dataclass to the name under which it is stored."""
    pairs = (entry.partition("=") for entry in _NAMES[kind.__name__].split())
    pinned = {name: stored or name for name, _, stored in pairs}
    return {field.name: pinned[field.name] for field in fields(kind)}


def to_json(value: Any) -> Any:
    """Do as `dataclasses.asdict` does, but with the stored names."""
    if type(value).__name__ in _NAMES:
        names = stored_names(type(value)).items()
        return {stored: to_json(getattr(value, name)) for name, stored in names}
    return [*map(to_json, value)] if isinstance(value, tuple) else value


def from_json(kind: type[Record], stored: Mapping[str, Any], **parsed: Any) -> Record:
    """Make a dataclass of its stored values. `parsed` has those that are not plain JSON."""
    names = stored_names(kind).items()
    return kind(**{name: stored[key] for name, key in names if key in stored} | parsed)
