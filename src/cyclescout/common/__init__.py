"""What every layer needs: errors, input files, the artifact cache, progress and threads."""
