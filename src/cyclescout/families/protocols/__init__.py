"""Handshakes and boots, whose stages come from several families."""
