"""The numbers that are a matter of taste, each with its reason."""

from fractions import Fraction

# Pace
DEFAULT_FPS = Fraction(20)  # quick enough to move, and a whole number of GIF's hundredths
SLOWEST_FPS = 3  # of a film that is slowed for being short
LONGEST_DEFAULT = 1200  # frames: a film of no given length runs to its ending if that is within these
OPEN_ENDED = 300  # frames, if it is not
LOOK_PAST_END = Fraction(3, 2)  # an ending is only recognised once it has gone on for a while
CODA = 30  # frames after the ending begins, in which trails fade and the eye rests
GUN_CODA_PERIODS = 4  # a gun that has just been built is seen to fire this often
# Periods a second of a short loop: at the default fps it would flicker. A ship needs more to seem to fly.
OSCILLATOR_PERIODS_A_SECOND = 1.25
SHIP_PERIODS_A_SECOND = 2

# Framing
USUAL_SIDE = 800  # pixels: a picture of no given size is as large as fits this
LONGEST_SIDE = 2048  # pixels: or as large as this at one pixel a cell, before cells are pooled
POOLED_SIDE = LONGEST_SIDE * 2 // 3  # pixels, at most, of a picture whose cells are pooled
LARGEST_CELL = 24  # pixels: a blinker need not fill the screen
EVEN_CELLS_FROM = 6  # pixels: even cells keep their colour in video, and from here one less is not missed
SMALLEST_MARGIN = 3  # cells
MARGINS_A_SIDE = 25  # a large subject's margin is its side over this
TRACKING_MARGIN = 2  # more cells around a tracked ship, for its trail
WIDEST_WHOLE_RUN = 200  # cells: past this, a camera that nobody chose lets escaping ships go
SHORTEST_STREAM = 14  # cells of a gun's stream that are shown
STREAMS_A_SIDE = 4  # a large gun's stream is shown for its side over this

# The `fit` camera
ZOOMING_SIZE = (800, 600)  # pixels, of any camera that zooms, when no size is given
GLIDE_SECONDS = 1.5  # a move begins this long before it is needed
LINGER_SECONDS = 3.0  # the camera keeps what it saw for this long, so that it does not breathe
OPENING_HASTE = 4  # how much shorter both of those are at the start, so that the film opens close up
FIT_MARGIN = 1.08  # the picture over the action
FEWEST_CELLS = 24  # along the shorter side of the picture
WHOLE_ZOOM_FROM = 4  # pixels a cell: from here the camera rests at whole zooms, where cells are crisp

# Layout and grid
AXES_MARGINS = (72, 20, 28, 40)  # pixels to the left, above, to the right and below, for ticks and labels
NARROWEST_CAPTIONED = 60  # pixels: a narrower picture with a caption or a graph is widened
WIDENED_CAPTIONED = 110  # pixels: to this
GRID_FROM = 5  # pixels a cell: under this, lines that nobody asked for would hide the cells
ASKED_GRID_FROM = 2
ZOOMING_GRID_FROM = 11  # close lines crawl under a zooming camera, so there they go early
ZOOMING_GRID_FADE = 8  # and gently, over this much zoom
