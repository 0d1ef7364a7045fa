"""The window in which a pattern is played and edited, and a clip of it is chosen.

    input -> Controls -> commands -> Session -> Screen -> FuncAnimation

A `Session` holds the open document, which is a player (`playing`) and an editor (`editing`), and a saver
(`saving`). `screen` draws it as pixels. Only `window.py` and `toolkits.py` need a display.
"""
