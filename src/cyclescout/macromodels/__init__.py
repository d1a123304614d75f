"""Regression models of the library's routines: their stimuli, their fitting, and the pricing of traces."""
