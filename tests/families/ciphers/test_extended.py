"""The variants with custom instructions, on cores that have them. `test_primitives.py` runs their twins in C."""

from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

from cyclescout.families.ciphers.symmetric import primitives
from cyclescout.native.calls import Call, symbols_in
from cyclescout.native.isa.extensions import EXTENSIONS
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target
from cyclescout.native.toolchain.firmware import library_image
from tests.support.sanitized import SanitizedLibrary
from tests.support.symmetric import both_ways, idea_edges, published_runs, random_runs, with_extensions

USABLE = {
    "3des": {"rolx", "sbox", "xbox"},
    "aes": {"rolx", "sbox"},
    "blowfish": {"sbox"},
    "idea": {"mulmod"},
    "mars": {"rolx", "sbox"},
    "rc4": {"rolx", "sbox"},
    "rc6": {"rolx"},
    "twofish": {"rolx", "sbox"},
}
TARGETS = {"4w": load_target("4w"), "rv32 without rotates": with_extensions("handset", "rolx", "sbox", "mulmod")}

every_cipher = pytest.mark.parametrize("cipher", [primitives()[name] for name in USABLE], ids=list(USABLE))
every_target = pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)


def offered(cipher, target):
    """On RV32 without rotates the ordinary variants are those of `handset`, which have their tests."""
    wanted = [variant for variant in cipher.variants if variant.needs or "rotate" in target.capabilities]
    return [variant for variant in wanted if target.offers(variant.needs)]


def extensions_in(cipher, variant, target, decrypting=False):
    """Those of the instructions in all the code that its program reaches."""
    image, program = library_image(target, cipher.build), cipher.program(variant, cipher.default_mode, decrypting, 16)
    reached = (image.by_name[name] for name in image.reachable(symbols_in(program.table)))
    code = ((image.read(each.address, each.size_bytes), each.address) for each in reached if each.is_function)
    return {each.custom.extension for piece in code for each in target.instruction_set.decode(*piece) if each.custom}


@every_cipher
def test_every_subset_of_the_instructions_that_a_cipher_can_use_has_a_variant(cipher):
    usable = USABLE[cipher.name]
    subsets = {frozenset(each) for size in range(len(usable) + 1) for each in combinations(usable, size)}
    assert {variant.needs.intersection(EXTENSIONS) for variant in cipher.variants} == subsets


@every_cipher
@every_target
def test_every_variant_gives_the_known_answers_with_the_real_instructions(cipher, target):
    simulator = Simulator(target)
    for variant in offered(cipher, target):
        for run in (*published_runs(cipher, variant), *random_runs(cipher, variant, 1)):
            assert simulator.simulate(run).output == run.expected


@every_cipher
@every_target
def test_a_variant_holds_the_instructions_that_it_declares_and_no_others(cipher, target):
    for variant in offered(cipher, target):
        if getattr(variant, "lanes", 1) == 1:
            found = [extensions_in(cipher, variant, target, decrypting) - {"rotate"} for decrypting in (False, True)]
            assert found == [variant.needs] * 2, variant.parameters


@every_target
def test_ordinary_variants_rotate_in_one_instruction_where_there_is_one(target):
    for cipher in map(primitives().get, ("3des", "mars", "rc6", "twofish")):
        assert extensions_in(cipher, cipher.variants[0], target) == {"rotate"} & target.capabilities


@every_target
def test_idea_takes_zero_for_65536_with_mulmod_and_on_a_64_bit_core(target):
    idea, simulator = primitives()["idea"], Simulator(target)
    for variant in idea.variants:
        for message in idea_edges(6):
            for each, expected in both_ways(idea, message, idea.expected(message)):
                assert simulator.simulate(idea.run(variant, each)).output == expected


@pytest.mark.parametrize("name", ["blowfish", "rc4", "twofish"])
def test_tables_for_sbox_fit_their_workspace_wherever_it_starts(name):
    cipher, untouched = primitives()[name], b"\xa5"
    variant = next(each for each in cipher.variants if "sbox" in each.needs)
    message = cipher.random_message(Random(name), cipher.default_mode, 16, 32, 1)
    run, library = cipher.run(variant, message, cipher.expected(message)), SanitizedLibrary(cipher.build)
    size = run.workspace.size_bytes
    for offset in range(0, 1024, 8):
        memory = library.place(untouched * (size + 2048))
        start = -memory % 1024 + offset
        library.run(replace(run, call=Call(run.call.routine, (*run.call.arguments[:-1], memory + start))))
        after = library.read(memory, size + 2048)
        assert after[:start] + after[start + size :] == untouched * 2048
    library.close()
