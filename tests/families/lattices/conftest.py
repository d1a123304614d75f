import cryptography_vectors
import pytest

from cyclescout.families.lattices.dsa.tables import DSA_BUILD
from cyclescout.families.lattices.kem.tables import KEM_BUILD
from tests.support.sanitized import SanitizedLibrary


def _sanitized(build):
    library = SanitizedLibrary(build)
    yield library
    library.close()


@pytest.fixture(scope="session")
def kem_library():
    yield from _sanitized(KEM_BUILD)


@pytest.fixture(scope="session")
def dsa_library():
    yield from _sanitized(DSA_BUILD)


@pytest.fixture(scope="session")
def known_answers():
    def first(path, count):
        cases = []
        with cryptography_vectors.open_vector_file(f"asymmetric/{path}.rsp", "r") as lines:
            for name, _, value in (line.strip().partition(" = ") for line in lines):
                if name == "count" and len(cases) == count:
                    break
                if name == "count":
                    cases.append({})
                elif value and not name.endswith("len"):
                    cases[-1][name] = bytes.fromhex(value)
        assert len(cases) == count
        return cases

    return first
