"""The page around the tabs: header, menus and frames."""
