"""The numbers that are a matter of taste, each with its reason."""

from fractions import Fraction

# Genre
MOST_CHANGED_SHARE = 1 / 6  # of its first cells, such as sparks, that a built machine may lose or gain
LATEST_DEPARTURE = 1000  # generations: a puffer that sets off later is the end of a story, and no loop
SYNTHESIS_SHARE = 1 / 2  # of the first cells: with this many in other ships, a puffer is being built
ARRANGED_SHARE = 1 / 3  # of the first cells: with this many in ships and quiet objects, it is no methuselah
DEVICE_SHARE = 2 / 3  # nor is it if this many outlast the action,
SMALLEST_DEVICE = 20  # cells, and are too many to have done so by chance
ERUPTION = 4  # but whatever runs long and multiplies its cells by this much is one
GROWTH = 3 / 2  # what never settles is said to grow if its side, or its population, does by this factor

# Pace
DEFAULT_FPS = Fraction(20)  # quick enough to move, and a whole number of GIF's hundredths
SLOWEST_FPS = 3  # of a film that is slowed for being short
SHORTEST_ACTION = 2  # seconds: what is over sooner is slowed, or it would pass in a blink
LONGEST_ACTION = 700  # frames: 35 seconds, which with its opening and its result stays under 45
OPENING_SECONDS = 1  # for which a reaction's start is shown before it runs
RESULT_SECONDS = 2  # after the ending begins, in which trails fade and the eye rests
EMPTY_RESULT_SECONDS = 1  # if nothing is left to see
LONGEST_RESULT_SECONDS = 7  # of an ending whose period is long
GUN_RESULT_PERIODS = 4  # a gun or a puffer that has just been built is seen to fire this often
OVERRUN = 1 / 8  # of its run, for which a methuselah that ends by growing is seen to grow
GROWTH_FRAMES = 360  # growth has no surprises, so it is shown in less time than a methuselah
GROWTH_HOLD = 1  # seconds for which the shape that it made is shown
GROWN_SIDES = 3  # growth is shown until it is this many times as large as it began,
SMALLEST_GROWN = 300  # or this many cells across if that is more
FILLED_SHARE = 9 / 10  # or this much of its board, if that is less
SPREAD_SHARE = 1 / 2  # of that size, for what gains few cells: its parts fly apart, and make no shape
OPEN_ENDED = 300  # frames, of what neither settles nor grows
CELLS_A_STEP = 400  # of its side, for each of which a large pattern moves one more generation a frame
LONGEST_ENDLESS_STEP = 15  # generations: a longer one takes too long to draw, unless HashLife can leap
WIDEST_MOVING = 1_000_000  # cells: in a wider pattern even that step moves nothing by a pixel
LONGEST_AT_GIVEN_STEP = 2000  # frames: with a step but no length, a film runs to an ending within these

# Loops
# Periods a second of a short loop: at the default fps it would flicker. A ship needs more to seem to fly.
OSCILLATOR_PERIODS_A_SECOND = 1.25
SHIP_PERIODS_A_SECOND = 2
LOOP_RATES = (20, 25, 50)  # frames a second that GIF keeps exactly: a long loop plays faster before it skips
LOOP_SECONDS = 20  # the longest loop that is pleasant to wait for
FEWEST_LOOP_SHARE = 1 / 5  # of the frames wanted, that a loop may fall to for the sake of an even step
DURATION_SLACK = 0.15  # by which a loop may miss its duration to keep a round frame rate

# Framing
USUAL_SIDE = 800  # pixels: a picture of no given size is as large as fits this
LONGEST_SIDE = 2048  # pixels: or as large as this at one pixel a cell, before cells are pooled
ROOMY_SIDE = 1400  # pixels: the most for pooled cells, and for a picture that is enlarged to be legible
LEGIBLE_CELL = 4  # pixels: a long, low picture is enlarged as far as this, within the usual area
COUNTED_CELL = 48  # pixels: room for the digit that `counts` puts in a cell
SHORTEST_SIDE = 48  # pixels: Windows plays no smaller MP4
LARGEST_CELL = 24  # pixels: a blinker need not fill the screen
EVEN_CELLS_FROM = 6  # pixels: even cells keep their colour in video, and from here one less is not missed
SMALLEST_MARGIN = 3  # cells
MARGINS_A_SIDE = 25  # a large subject's margin is its side over this
TRACKING_MARGIN = 2  # more cells around a tracked ship, for its trail
WIDEST_WHOLE_RUN = 200  # cells: past this, the default camera lets escaping ships go
SMALL_PART = 1 / 2  # of each side of a large board: what stays within this is framed as on the plane
LONGEST_ASPECT = 3  # a picture that is longer than this many times its width is a sliver, and is widened
SHORTEST_STREAM = 14  # cells of a gun's stream that are shown
STREAMS_A_SIDE = 4  # a large gun's stream is shown for its side over this
LONGEST_ENGINE = 150  # cells, or its first size if that is more: the rest of a long plume counts as exhaust
SHORTEST_EXHAUST = 32  # cells of a puffer's exhaust that are shown
LONGEST_EXHAUST = 100  # cells, but for a large engine's, which is shown like a large gun's stream
EXHAUST_PERIODS = 2  # between those, as much as it leaves in this many periods, so that its rhythm shows
LONGEST_APPROACH = 60  # cells, or twice the side of the place they make for, over which ships are seen coming

# The default camera
MOVE_SECONDS = 1  # it moves seldom and briefly, since a GIF pays for every pixel of a frame that moves
SHORTEST_REST = 1.5  # seconds between moves
WIDENS_UNDER = 10  # pixels a cell: a picture whose cells are this large at its widest needs no closer view

# The `fit` camera
ZOOMING_SIZE = (800, 600)  # pixels, of any camera that zooms, when no size is given
GLIDE_SECONDS = 1.5  # a move begins this long before it is needed
LINGER_SECONDS = 3.0  # the camera keeps what it saw for this long, so that its zoom does not pulse
OPENING_HASTE = 4  # how much shorter both of those are at the start, so that the film opens close up
FIT_MARGIN = 1.08  # the picture over the action
FEWEST_CELLS = 24  # along the shorter side of the picture
WHOLE_ZOOM_FROM = 4  # pixels a cell: from here the camera rests at whole zooms, where cells are crisp

# Layout and grid
AXES_MARGINS = (72, 20, 28, 40)  # pixels to the left, above, to the right and below, for ticks and labels
MARGIN_EMS = 1.25  # of a legend's type: the page around a board that has a legend or a graph
NARROWEST_WITH_LEGEND = 320  # pixels
NARROWEST_PLOT = 16  # ems: a graph under a narrower board takes the picture's width
WIDEST_BESIDE_GRAPH = 0.6  # of a wide picture, for the board
GAIN_BESIDE_GRAPH = 1.2  # by which the board must grow, for its graph to move beside it
BOARD_SHARE = 3 / 4  # of its usual side, for a board that shares the picture with a legend or a graph
PHONE_MARGINS = (1 / 8, 1 / 8, 1 / 5)  # of a short video, for apps' controls: each side, top and bottom
NARROWEST_CAPTIONED = 60  # pixels: a narrower picture with a caption or a graph is widened
WIDENED_CAPTIONED = 110  # pixels: to this
GRID_FROM = 5  # pixels a cell: under this, the default grid would hide the cells
DENSE_GRID_FROM = 12  # and under this, it would dull a board that is full of colour
ASKED_GRID_FROM = 2
ZOOMING_GRID_FROM = 11  # close lines crawl under a zooming camera, so there they go early
ZOOMING_GRID_FADE = 8  # and gently, over this much zoom

# Size
DEFAULT_GIF_BYTES = 10_000_000  # the most that GitHub takes in a README or a comment
