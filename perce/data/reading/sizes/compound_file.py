"""Read the streams of a compound file, the container of an .xls workbook. See [MS-CFB]."""

import struct
from collections.abc import Collection, Iterator, Sequence

_MAX_SECTOR_INDEX = 0xFFFFFFFA
"""Larger values mark free sectors and the end of a chain."""
_MINI_SECTOR_BYTES = 64
_MINI_STREAM_CUTOFF = 4096
_HEADER = struct.Struct("<30xH16xI8xI4xI4x")
"""The sector shift, then the first sector of the directory, the mini FAT and the DIFAT."""
_HEADER_BYTES = 512
_DIRECTORY_ENTRY = struct.Struct("<64s52xII4x")
"""The name, the first sector and the size."""


def read_streams(content: bytes, names: Collection[str]) -> Iterator[bytes]:
    """Every stream whose name, in lower case, is in `names`."""
    sector_shift, directory_start, mini_fat_start, difat_start = _HEADER.unpack_from(content)
    if sector_shift not in (9, 12):
        raise ValueError(f"sector_shift={sector_shift} is neither 9 nor 12.")
    sector_bytes = 1 << sector_shift
    sectors = content[sector_bytes:]
    fat = _read_fat(content, sector_bytes, difat_start)
    directory = _read_chain(sectors, sector_bytes, fat, directory_start)
    _root_name, mini_stream_start, _root_size = _DIRECTORY_ENTRY.unpack_from(directory)
    for encoded_name, start, size in _DIRECTORY_ENTRY.iter_unpack(directory):
        if encoded_name.decode("utf-16-le", "replace").partition("\0")[0].lower() not in names:
            continue
        if size < _MINI_STREAM_CUTOFF:
            mini_sectors = _read_chain(sectors, sector_bytes, fat, mini_stream_start)
            mini_fat = _unpack_indices(_read_chain(sectors, sector_bytes, fat, mini_fat_start))
            yield _read_chain(mini_sectors, _MINI_SECTOR_BYTES, mini_fat, start)[:size]
        else:
            yield _read_chain(sectors, sector_bytes, fat, start)[:size]


def _read_fat(content: bytes, sector_bytes: int, difat_index: int) -> Sequence[int]:
    """The allocation table, which gives each sector's successor in its chain."""

    def read_sector(index: int) -> bytes:
        return content[(index + 1) * sector_bytes : (index + 2) * sector_bytes]

    sector_count = len(content) // sector_bytes
    fat_indices = list(_unpack_indices(content[_HEADER.size : _HEADER_BYTES]))
    # The entries after these would describe sectors beyond the end of the file.
    fat_sector_count = sector_count // (sector_bytes // 4) + 1
    while difat_index <= _MAX_SECTOR_INDEX and len(fat_indices) < fat_sector_count:
        *indices, difat_index = _unpack_indices(read_sector(difat_index))
        fat_indices += indices
    return _unpack_indices(b"".join(map(read_sector, fat_indices[:fat_sector_count])))


def _read_chain(sectors: bytes, sector_bytes: int, fat: Sequence[int], index: int) -> bytes:
    chain: dict[int, bytes] = {}
    while index <= _MAX_SECTOR_INDEX:
        if index in chain:
            raise ValueError(f"The sector chain has a cycle at index {index}.")
        chain[index] = sectors[index * sector_bytes : (index + 1) * sector_bytes]
        index = fat[index]
    return b"".join(chain.values())


def _unpack_indices(content: bytes) -> tuple[int, ...]:
    return struct.unpack_from(f"<{len(content) // 4}I", content)
