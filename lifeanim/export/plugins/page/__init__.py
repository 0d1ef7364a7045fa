"""A web page that plays the film."""
