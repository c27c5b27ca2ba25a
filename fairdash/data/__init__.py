"""From a file to the rows, groups and columns of a study."""
