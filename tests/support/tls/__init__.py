"""Both ends of a TLS 1.2 connection in memory: a device with the exported C, and a library as its peer."""
