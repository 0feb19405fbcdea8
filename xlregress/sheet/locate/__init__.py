"""Where the table lies among the cells."""
