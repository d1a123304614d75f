"""Reports of every kind of result. The dashboard draws its pages from the same parts."""
