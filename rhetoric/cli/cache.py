"""`rhetoric cache`: the size and place of what is stored."""

from argparse import Namespace

from rhetoric.render.records import format_table
from rhetoric.system.cache_size import entries, limit
from rhetoric.system.storage import cache_dir, data_dir, models_dir


def run_cache(args: Namespace) -> int:
    if args.clear:
        for entry in entries():
            entry.path.unlink(missing_ok=True)
    stores = [(f"cache (up to {limit() / 1e9:g} GB)", sum(entry.size for entry in entries()), cache_dir())]
    for name, folder in (("data sets", data_dir()), ("spaCy models", models_dir())):
        stores.append(
            (name, sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()), folder)
        )
    rows = [{"what": name, "MB": size / 1e6, "where": str(folder)} for name, size, folder in stores]
    print(format_table(rows, style="simple"))
    return 0
