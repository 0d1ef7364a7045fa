"""The recipe that media carries, so that it can be made again. It holds no path, and opens no file.

A recipe is JSON, and only this package knows its keys. Add keys freely, but what a stored key means may never
change: raise the version, and add a step to `migrations.py`.

    a shot       {"rle" | "rle_zlib" | "soup": ..., "options": ..., "resolved": its plan}
    a card       {"card": its text, "options": ...}
    a composite  {"panels" | "sequence" | "sheet": its parts' recipes, "options": ..., "resolved": its layout}
    none         {"omitted": why}, so that the film is not mistaken for a picture of cells
"""
