"""Clips on a screen: the FuncAnimation renderer, the window and notebook display."""
