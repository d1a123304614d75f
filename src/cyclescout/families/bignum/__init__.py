"""RSA and finite-field Diffie-Hellman as they are used today, on numbers of any length."""
