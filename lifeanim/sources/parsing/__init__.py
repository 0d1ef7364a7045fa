"""What readers share: the options that they take, the result that they give, and checks, comments and runs."""
