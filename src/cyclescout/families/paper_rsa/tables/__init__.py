"""The constant tables that select routines from the C, with the memory that those need."""
