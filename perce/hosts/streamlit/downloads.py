"""Serve exported files over HTTP, since Streamlit limits a websocket message to 200 MB."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

DOWNLOADS_PATH = "perce-downloads/"
CHUNK_BYTES = 1 << 20


@dataclass
class Download:
    content: bytes
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    """Only the visitor who exported the file receives it."""
    was_requested: bool = False

    @property
    def url(self) -> str:
        """Relative to any page of the app."""
        return DOWNLOADS_PATH + self.token


downloads_by_token: WeakValueDictionary[str, Download] = WeakValueDictionary()


def register_download(content: bytes) -> Download:
    """The URL is valid for as long as the caller holds a reference to the result."""
    download = Download(content)
    downloads_by_token[download.token] = download
    return download


def serve_download(request: Request) -> Response:
    download = downloads_by_token.get(request.path_params["token"])
    if download is None:
        return Response(status_code=404)
    download.was_requested = True
    headers = {
        "Cache-Control": "no-store",
        "Content-Disposition": "attachment",
        "Content-Encoding": "identity",  # Skips Streamlit's gzip middleware.
        "Content-Length": str(len(download.content)),
    }
    chunks = split_into_chunks(download.content)
    return StreamingResponse(chunks, headers=headers, media_type="application/octet-stream")


def split_into_chunks(content: bytes) -> Iterator[bytes]:
    for start in range(0, len(content), CHUNK_BYTES):
        yield content[start : start + CHUNK_BYTES]
