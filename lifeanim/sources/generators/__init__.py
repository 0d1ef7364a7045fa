"""Sources whose cells are made and not read: soups and lettering."""
