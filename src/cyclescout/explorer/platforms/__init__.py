"""What candidates run on. `platform.py` says what each can do, and only `kinds.py` tells them apart."""
