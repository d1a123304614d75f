"""The kernels of RSA and Diffie-Hellman, on blocks of 1024 bits."""
