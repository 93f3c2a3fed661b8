"""Build minimal workbooks from their parts, including ones that no spreadsheet program writes."""

import io
import struct
import zipfile

RELATIONSHIP_TYPE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def build_archive(members, compression=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def build_relationships(*targets):
    """Each target is (type, path); their ids are r0, r1 and so on."""
    items = "".join(
        f'<Relationship Id="r{index}" Type="{RELATIONSHIP_TYPE}/{kind}" Target="{path}"/>'
        for index, (kind, path) in enumerate(targets)
    )
    return f"<Relationships>{items}</Relationships>"


def build_xlsx(*sheets, strings=(), prefix="", string_attributes=""):
    """Each sheet is the XML of its rows, and each string is the XML inside its `si` element."""
    paths = [f"worksheets/sheet{index}.xml" for index in range(len(sheets))]
    entries = "".join(
        f'<sheet name="s{index}" sheetId="{index + 1}" r:id="r{index}"/>'
        for index in range(len(sheets))
    )
    items = "".join(f"<si>{string}</si>" for string in strings)
    members = {
        "_rels/.rels": build_relationships(("officeDocument", "xl/workbook.xml")),
        "xl/workbook.xml": (
            f'<workbook xmlns:r="{RELATIONSHIP_TYPE}"><sheets>{entries}</sheets></workbook>'
        ),
        "xl/_rels/workbook.xml.rels": build_relationships(
            *(("worksheet", path) for path in paths), ("sharedStrings", "sharedStrings.xml")
        ),
        "xl/sharedStrings.xml": f"<sst{string_attributes}>{items}</sst>",
    }
    for path, rows in zip(paths, sheets, strict=True):
        xml = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
        if prefix:
            xml = xml.replace("<", f"<{prefix}:").replace(f"<{prefix}:/", f"</{prefix}:")
        members[f"xl/{path}"] = xml
    return build_archive(members)


def build_ods_cell(value=None, repeat_count=1):
    """`value` is a number, the XML of a paragraph, or None for an empty cell."""
    start = f'<table:table-cell table:number-columns-repeated="{repeat_count}"'
    if value is None:
        return f"{start}/>"
    if isinstance(value, str):
        return f'{start} office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
    return f'{start} office:value-type="float" office:value="{value}"/>'


def build_ods_row(*cells, repeat_count=1):
    start = f'<table:table-row table:number-rows-repeated="{repeat_count}">'
    return f"{start}{''.join(cells)}</table:table-row>"


def build_ods(*sheets, is_truncated=False):
    """Each sheet is the XML of its rows."""
    tables = "".join(
        f'<table:table table:name="s{index}">{rows}</table:table>'
        for index, rows in enumerate(sheets)
    )
    xml = f"<office:document-content><office:body>{tables}</office:body></office:document-content>"
    return build_archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": xml.partition("</table:table>")[0] if is_truncated else xml,
        }
    )


def build_xls_record(record_type, data=b""):
    return struct.pack("<HH", record_type, len(data)) + data


def build_xls_cell(row, column, number=1.0, string_index=None):
    if string_index is None:
        return build_xls_record(0x203, struct.pack("<HHHd", row, column, 0, number))
    return build_xls_record(0xFD, struct.pack("<HHHI", row, column, 0, string_index))


def build_xls(*sheets, strings=(), declared_string_count=None):
    """Each sheet is the bytes of its records. Strings are ASCII; long ones span records."""
    string_count = len(strings) if declared_string_count is None else declared_string_count
    string_records = build_xls_record(0xFC, struct.pack("<II", string_count, string_count))
    for string in strings:
        for start in range(0, len(string), 8000):
            length = b"" if start else struct.pack("<H", len(string))
            characters = string[start : start + 8000].encode()
            string_records += build_xls_record(0x3C, length + b"\0" + characters)
    end = build_xls_record(0x0A)
    start = build_xls_record(0x809, struct.pack("<HH12x", 0x600, 0x10))
    substreams = [start + records + end for records in sheets]
    offset = len(start) + 16 * len(sheets) + len(string_records) + len(end)
    stream = build_xls_record(0x809, struct.pack("<HH12x", 0x600, 0x05))
    for index, substream in enumerate(substreams):
        stream += build_xls_record(0x85, struct.pack("<IHBB", offset, 0, 4, 0) + b"s%03d" % index)
        offset += len(substream)
    return build_compound_file(stream + string_records + end + b"".join(substreams))


def build_compound_file(stream):
    """One stream named Workbook, of up to 6 MB: its sectors, the directory, then the FAT."""
    end_of_chain, free = 0xFFFFFFFE, 0xFFFFFFFF
    sector_count = max(8, len(stream) // 512 + 1)
    fat_count = (sector_count + 1) // 127 + 1
    fat = [*range(1, sector_count), end_of_chain, end_of_chain, *[0xFFFFFFFD] * fat_count]
    fat += [free] * (128 * fat_count - len(fat))
    difat = [*range(sector_count + 1, sector_count + 1 + fat_count), *[free] * (109 - fat_count)]
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H10x", 62, 3, 0xFFFE, 9, 6)
    header += struct.pack("<8I", fat_count, sector_count, 0, 4096, end_of_chain, 0, end_of_chain, 0)
    directory = b""
    for name, kind, child, start, size in (
        ("Root Entry", 5, 1, end_of_chain, 0),
        ("Workbook", 2, free, 0, 512 * sector_count),
    ):
        directory += struct.pack("<64sHBB", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1)
        directory += struct.pack("<3I36xIQ", free, free, child, start, size)
    directory += struct.pack("<68x3I48x", free, free, free) * 2
    return b"".join(
        [
            header,
            struct.pack("<109I", *difat),
            stream.ljust(512 * sector_count, b"\0"),
            directory,
            struct.pack(f"<{len(fat)}I", *fat),
        ]
    )


def build_xlsb_record(record_type, data=b""):
    header = b""
    for number in (record_type, len(data)):
        while number >= 0x80:
            header += bytes([number & 0x7F | 0x80])
            number >>= 7
        header += bytes([number])
    return header + data


def encode_xlsb_string(string):
    return struct.pack("<I", len(string)) + string.encode("utf-16-le")


def build_xlsb(cells, strings):
    """One sheet. Each cell is (row, column, index into `strings`)."""
    record = build_xlsb_record
    sheet = record(129) + record(148, bytes(16)) + record(145)
    for row, column, index in cells:
        sheet_row = record(0, struct.pack("<I13x", row))
        sheet += sheet_row + record(7, struct.pack("<III", column, 0, index))
    entry = struct.pack("<II", 0, 1) + encode_xlsb_string("r0") + encode_xlsb_string("s0")
    items = b"".join(record(19, b"\0" + encode_xlsb_string(string)) for string in strings)
    counts = struct.pack("<II", len(strings), len(strings))
    return build_archive(
        {
            "_rels/.rels": build_relationships(("officeDocument", "xl/workbook.bin")),
            "xl/workbook.bin": record(131) + record(156, entry) + record(144) + record(132),
            "xl/_rels/workbook.bin.rels": build_relationships(
                ("worksheet", "worksheets/sheet1.bin")
            ),
            "xl/sharedStrings.bin": record(159, counts) + items + record(160),
            "xl/worksheets/sheet1.bin": sheet + record(146) + record(130),
        }
    )
