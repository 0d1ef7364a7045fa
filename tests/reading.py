"""Reading a file's content without a file."""

from lifeanim.sources import FileContent, load


def read_bytes(data, name, **options):
    return load(FileContent(name, data), **options)
