"""Unpadded RSA over blocks of data, as in the paper on public-key exploration. It calls `bignum`'s `mp`."""
