"""Measure a workbook's sheets before calamine loads them, with one module for each format.

calamine allocates every cell of a sheet's bounding box, and a copy of a shared or repeated string
for each cell that uses it. A failed allocation aborts the process, so the limits must be checked
first. These scans keep no cell values, and raise any exception on a malformed file.
"""
