"""The ways to compute ML-KEM and ML-DSA."""

from cyclescout.families.lattices.dsa.space import MlDsa
from cyclescout.families.lattices.kem.space import MlKem

SPACES = (MlKem(), MlDsa())
