"""The stored records and limits that the API hands to its callers, who never import `storage`."""

from nanameyomi.storage.backups import SUFFIX as BACKUP_SUFFIX
from nanameyomi.storage.backups import is_backup
from nanameyomi.storage.batch_table import ImportBatch
from nanameyomi.storage.catalog import (
    MAX_NAME_LENGTH,
    CatalogEntry,
    DamagedIndexError,
    StoredCorpus,
    UnreadableCorpus,
)
from nanameyomi.storage.edit_records import MAX_KEYWORDS, MAX_WORD_LENGTH, Edit, tree_edits
from nanameyomi.storage.marks import Marks

__all__ = [
    "BACKUP_SUFFIX",
    "MAX_KEYWORDS",
    "MAX_NAME_LENGTH",
    "MAX_WORD_LENGTH",
    "CatalogEntry",
    "DamagedIndexError",
    "Edit",
    "ImportBatch",
    "Marks",
    "StoredCorpus",
    "UnreadableCorpus",
    "is_backup",
    "tree_edits",
]
