"""The largest film that may be asked for."""

MAX_FRAMES = 10_000_000
MAX_SECONDS = 10**6
MAX_CELL = 1024  # pixels
MAX_SIDE = 16_383  # pixels: WebP's limit, the lowest of the formats
MAX_PIXELS = 8192 * 8192
MAX_SEARCH = 10_000_000  # generations in which an ending is looked for
MAX_TEXT = 500  # characters of a title, a caption or a label
MAX_LABELS = 100
MAX_PARTS = 1024  # panels side by side, shots in a sequence, or frames on a sheet
MAX_SHOTS = 4096  # shots, cards and panels in all, those of films within the film included
MAX_NESTING = 16  # films and panels within each other
MAX_LABEL_CELLS = 10_000
MAX_CUES = 1000  # and labels in all the cues of a shot
