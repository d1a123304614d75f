"""The least that a family can be: sums of long numbers, as a one-time authenticator ends with."""
