"""What limits a kernel on a core, and what a new instruction would buy.

The method is that of Burke, McDonald and Austin, "Architectural Support for Fast Symmetric-Key Cryptography".
"""
