"""Changes reach Python by two ways, from widgets and from the player. This makes them one queue.

Streamlit sends only the latest state of each, and may stop a run at any use of `st.session_state`.
So a widget's callback only notes its message, and the player repeats its own until answered.
"""

from collections import deque
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from perce.hosts.streamlit.downloads import Download, register_download
from perce.hosts.streamlit.turns import Turn
from perce.session.messages import Message, handle
from perce.session.session import Session
from perce.text.catalogues import nearest_language

LARGE_FILE = 200_000
READS = ("read_upload", "set_upload", "use_upload")


@dataclass
class Visitor:
    session: Session = field(default_factory=Session)
    waiting: deque[tuple[str, Message]] = field(default_factory=deque)
    """The widgets' messages, each with its widget's key."""
    keys: dict[str, str] = field(default_factory=dict)
    """The key of the widget that now shows each control."""
    showing: dict[str, Any] = field(default_factory=dict)
    """For each key, the value and the options that the browser has."""
    sidebar_due: bool = False
    waits: int = 0
    """How often the picture has faded. It goes with a scene, so that even the same one is shown."""
    download: Download | None = None
    """The last exported file. This reference keeps its URL valid."""

    def get_download_url(self, content: bytes) -> str:
        if self.download is None or self.download.content is not content:
            self.download = register_download(content)
        return self.download.url

    def release_download(self) -> None:
        """Free a file that the browser has requested and the session no longer offers."""
        if self.download and self.download.was_requested and not self.session.download:
            self.download = None

    @property
    def player_key(self) -> str:
        return f"player-{self.session.page}"

    def take(self, outbox: dict[str, Any]) -> None:
        """Apply every new change once, in the order made."""
        # An outbox from before a restart is left alone. The player sends again what was missed.
        for message in outbox["messages"] if outbox.get("session") == self.session.token else ():
            if message["seq"] > self.session.ack:
                for entry in [entry for entry in self.waiting if entry[0] in message["after"]]:
                    self.waiting.remove(entry)
                    handle(self.session, entry[1])
                handle(self.session, message)
        while self.waiting:
            message = self.waiting.popleft()[1]
            with Turn() as turn:
                if self._reads_a_large_file(message):
                    turn.wait(lambda ahead: None)  # To give way here would lose the message.
                handle(self.session, message)

    def _reads_a_large_file(self, message: Message) -> bool:
        upload = self.session.upload
        content = (
            message["args"][0] if message["do"] == "read_upload" else upload and upload.content
        )
        return message["do"] in READS and len(content or "") > LARGE_FILE


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state.visitor = Visitor(
            Session(browser_language=nearest_language(st.context.locale))
        )
        # The menu of pages is drawn before the page reads its link.
        if language := st.query_params.get("lang"):
            st.session_state.visitor.session.language = nearest_language(language)
    found: Visitor = st.session_state.visitor
    return found


def take_messages() -> Session:
    me = visitor()
    me.take(st.session_state.get(me.player_key, {}).get("outbox") or {})
    me.session.use_style()
    return me.session
