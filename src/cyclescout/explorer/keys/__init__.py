"""The user's keys and chains, and the containers that they come in. The families declare the kinds of key."""

from cyclescout.explorer.keys.chain import Chain, ChainLink
from cyclescout.explorer.keys.kinds import AnyKey, Key, KeyKind, KeyShape, PrivateKey, stand_in_key
from cyclescout.explorer.keys.own import KeySet, keys_in, with_key
from cyclescout.explorer.keys.reading import (
    MAX_KEY_BYTES,
    KeyReading,
    inspect_key,
    read_chain,
    read_chain_files,
    read_key,
    read_key_file,
    read_keys,
    read_private_keys,
    read_real_key,
)

__all__ = [
    "MAX_KEY_BYTES",
    "AnyKey",
    "Chain",
    "ChainLink",
    "Key",
    "KeyKind",
    "KeyReading",
    "KeySet",
    "KeyShape",
    "PrivateKey",
    "inspect_key",
    "keys_in",
    "read_chain",
    "read_chain_files",
    "read_key",
    "read_key_file",
    "read_keys",
    "read_private_keys",
    "read_real_key",
    "stand_in_key",
    "with_key",
]
