"""BearSSL, Mbed TLS and wolfSSL on our simulated cores. None of their code is in this repository."""
