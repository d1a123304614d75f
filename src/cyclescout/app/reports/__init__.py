"""Reports of explorations, batches and studies. The dashboard draws its pages from the same parts."""
