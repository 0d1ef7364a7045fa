"""What readers share: their options and their result, their checks, and parsing of comments and runs."""
