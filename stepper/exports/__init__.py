"""Films as slides, pictures and handouts, and tables as spreadsheets: one file a format."""
