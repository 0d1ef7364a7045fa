"""A user's own automaton: from their code or their arrays to a recording of boards.

    source -> kinds.open_model -> Model -> boards -> board.read_board -> Recording

Nothing here knows of colours or of films.
"""
