"""Bytes to text."""

import chardet

from basins.own_data.table import DataFileError


def decode(content: bytes) -> str:
    encoding = chardet.detect(content, max_bytes=len(content) + 1)["encoding"]
    if encoding is None:
        raise DataFileError("This is not a text file.")
    return content.decode(encoding, errors="replace").replace("\ufeff", "")
