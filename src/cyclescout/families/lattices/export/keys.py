"""A user's key of ML-KEM or ML-DSA, as a stage takes it."""

from typing import Literal

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import read_real_key
from cyclescout.explorer.keys.named import NamedPrivateKey, NamedPublicKey
from cyclescout.export.key_packing import KeyLayout
from cyclescout.families.lattices.dsa.oracle import Signer, expanded_public_key
from cyclescout.families.lattices.dsa.parameters import DSA_SETS
from cyclescout.families.lattices.kem.oracle import expanded_key, with_matrix
from cyclescout.families.lattices.kem.parameters import KEM_SETS


class LatticeKeyLayout(KeyLayout):
    level: Literal[512, 768, 1024, 44, 65, 87]
    form: Literal["private", "public"]
    has_matrix: bool = False

    @property
    def is_private(self) -> bool:
        return self.form == "private"

    def pack(self, content: bytes, source: str) -> bytes:
        key = self._encoded(content, source)
        if not self.has_matrix:
            return key
        if scheme := KEM_SETS.get(self.level):
            return with_matrix(scheme, key)
        return expanded_public_key(DSA_SETS[self.level], key)

    def _encoded(self, content: bytes, source: str) -> bytes:
        """As its standard does."""
        key, wanted = read_real_key(content, source), (KEM_SETS | DSA_SETS)[self.level].name
        if not isinstance(key, NamedPrivateKey | NamedPublicKey) or key.parameter_set != wanted:
            raise InputError(f"Stage {self.stage} takes a key of {wanted.upper()}, and {source} holds another kind.")
        if isinstance(key, NamedPrivateKey):
            private_key, public_key = self._both(key.secret)
            return private_key if self.is_private else public_key
        if self.is_private:
            raise InputError(f"Stage {self.stage} needs a private key, and {source} holds only a public one.")
        return key.encoded

    def _both(self, secret: bytes) -> tuple[bytes, bytes]:
        if scheme := KEM_SETS.get(self.level):
            private_key = expanded_key(scheme, secret)
            return private_key, scheme.public_key_in(private_key)
        signer = Signer.of(DSA_SETS[self.level], secret)
        return signer.private_key, signer.public_key
