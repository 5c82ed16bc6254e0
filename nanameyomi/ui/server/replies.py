"""Keeps Streamlit from dropping the replies that an upload or a download waits for."""

from streamlit.runtime import forward_msg_queue

_AWAITED_REPLIES = {"file_urls_response", "backend_operation_response"}


def keep_awaited_replies() -> None:
    """Add them to the kinds of message that outlast the start of a run.

    A run that starts empties the queue of unsent messages, since it will draw the page anew. It
    does not answer these again, so a file dropped at that moment would vanish without a word.
    Streamlit has no setting for this.
    """
    forward_msg_queue._LIFECYCLE_MSG_TYPES |= _AWAITED_REPLIES
