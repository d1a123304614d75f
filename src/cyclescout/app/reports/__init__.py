"""Reports of explorations and batches. The dashboard draws its pages from the same parts."""
