"""What is drawn over and beside the cells: text, labels, counts, and the title and caption bars."""
