"""Zip archives (.xlsx, .xlsb and .ods), with a bound on what they decompress to."""

import copy
import io
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from perce.data.limits import MAX_ARCHIVE_MEMBERS, MAX_BYTES
from perce.text import UserError

_DIRECTORY_ENTRY_SIGNATURE = b"PK\x01\x02"


def open_archive(content: bytes) -> ZipFile:
    # ZipFile parses the whole central directory at once, so its entries are counted first.
    if content.count(_DIRECTORY_ENTRY_SIGNATURE) > MAX_ARCHIVE_MEMBERS:
        raise UserError(
            "The archive is over the limit of {max_members:,} files; save the table as CSV.",
            max_members=MAX_ARCHIVE_MEMBERS,
        )
    return ZipFile(io.BytesIO(content))


def read_members(archive: ZipFile) -> list[tuple[str, bytes]]:
    """The lower-case name and the content of every member. Names may repeat."""
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise UserError(
            "Unpacked, the workbook is over the limit of {mb} MB; use fewer rows.",
            mb=MAX_BYTES >> 20,
        )
    return [
        (member.filename.lower(), _read_member(archive, member)) for member in archive.infolist()
    ]


def _read_member(archive: ZipFile, member: ZipInfo) -> bytes:
    # Workbooks use no other method, and zipfile does not bound the output of the others.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise BadZipFile(f"{member.filename} has compress_type={member.compress_type}")
    # zipfile stops at the declared file_size and calamine does not, so read one byte past it.
    extended_member = copy.copy(member)
    extended_member.file_size += 1
    with archive.open(extended_member) as stream:
        content = stream.read(extended_member.file_size)
    if len(content) != member.file_size:
        raise BadZipFile(f"{member.filename} does not have file_size={member.file_size}")
    return content
