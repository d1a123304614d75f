"""A space for each cipher and each hash, and one for the records of TLS 1.2."""

from cyclescout.families.ciphers.spaces.primitives import SymmetricSpace
from cyclescout.families.ciphers.spaces.tls_records import TlsRecords
from cyclescout.families.ciphers.symmetric import primitives as declared

SPACES = (*map(SymmetricSpace, declared().values()), TlsRecords())
