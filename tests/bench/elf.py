"""Sizes read without Smartest, so that the benchmark also checks what the tuner reports."""

import struct
from pathlib import Path

SHT_NOBITS = 8
SHF_ALLOC = 2


def loaded_bytes(file: Path) -> int:
    """The sum of the sections that are loaded from a little-endian ELF file."""
    data = file.read_bytes()
    word = "Q" if data[4] == 2 else "I"
    table, entry_size, count = struct.unpack_from(f"<{word}10xHH", data, 40 if word == "Q" else 32)
    total = 0
    for index in range(count):
        header = struct.unpack_from(f"<II4{word}", data, table + index * entry_size)
        _, kind, flags, _, _, size = header
        if flags & SHF_ALLOC and kind != SHT_NOBITS:
            total += size
    return total
