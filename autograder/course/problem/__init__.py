"""Read one problem's folder."""
