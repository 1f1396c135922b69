"""One module for each format, with `read(content: bytes) -> Iterator[Part]`."""
