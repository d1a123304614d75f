from cyclescout.common.cache import FileCache


def cached_path(kind, key, compute, folder=None):
    """The entry's file, for tools that ignore the checksum at its end."""
    cache = FileCache(folder)
    cache.fetch(kind, key, compute)
    return cache.folder / kind / key
