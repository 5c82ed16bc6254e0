"""The controls for a tree's settings, shared by upload and rebuild."""

from typing import Any

import streamlit as st

from nanameyomi.messages import Translator
from nanameyomi.settings import CRITERIA, MAX_LEAF_SIZE, TreeSettings
from nanameyomi.ui.common.choices import choose


def choose_settings(current: TreeSettings, key: str, text: Translator) -> dict[str, Any]:
    """Draw the controls, and return the chosen values by their names in `TreeSettings`."""
    left, right = st.columns([3, 1])
    criterion = choose(
        left.radio,
        text("criterion"),
        CRITERIA,
        current.criterion,
        f"{key}-criterion",
        text,
        format_func=lambda name: text(f"criterion_{name}"),
        captions=[text(f"criterion_{name}_help") for name in CRITERIA],
    )
    leaf_size = right.number_input(
        text("leaf_size"),
        1,
        MAX_LEAF_SIZE,
        current.leaf_size,
        help=text("leaf_size_help"),
        key=f"{key}-leaf-size",
    )
    lead_only = st.checkbox(
        text("lead_only"), current.lead_only, f"{key}-lead-only", help=text("lead_only_help")
    )
    return {"criterion": criterion, "leaf_size": leaf_size, "lead_only": lead_only}
