"""One module a page. Its template has the same name."""
