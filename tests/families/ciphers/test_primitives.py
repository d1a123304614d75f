"""Holds every declared variant to its published vectors and its oracle. A new primitive needs no test of its own."""

import re

import pytest

from cyclescout.families.ciphers.builds import SYMMETRIC_FOLDER
from cyclescout.families.ciphers.symmetric import primitives
from cyclescout.families.ciphers.symmetric.generation import generated_files, generating_folders
from cyclescout.native.meters.host import HostMeter
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target
from cyclescout.native.tracer import trace
from tests.support.sanitized import SanitizedLibrary
from tests.support.symmetric import published_runs, random_runs

every_primitive = pytest.mark.parametrize("primitive", primitives().values(), ids=primitives())


def runs_of(primitive, per_mode, capabilities=frozenset()):
    return [
        run
        for variant in primitive.variants
        if variant.needs <= capabilities
        for run in (*published_runs(primitive, variant), *random_runs(primitive, variant, per_mode))
    ]


@every_primitive
def test_every_variant_gives_the_known_answers_natively(primitive):
    runs = runs_of(primitive, 12, HostMeter().capabilities)
    assert trace(runs, exact=True).run_count == len(runs) > 0


@every_primitive
def test_every_variant_gives_the_known_answers_under_the_sanitizers(primitive):
    library = SanitizedLibrary(primitive.build)
    for run in runs_of(primitive, 6, HostMeter().capabilities):
        assert library.run(run)[1] == run.expected
    library.close()


@every_primitive
@pytest.mark.parametrize("target", ["handset", "cortex-m4"])
def test_every_variant_gives_the_known_answers_on_the_simulator(primitive, target):
    simulator = Simulator(load_target(target))
    for run in runs_of(primitive, 2, simulator.target.capabilities):
        assert simulator.simulate(run).output == run.expected


@every_primitive
def test_every_variant_gives_the_known_answers_as_built_for_the_host(primitive):
    meter = HostMeter()
    runs = runs_of(primitive, 3, meter.capabilities)
    # Measuring raises on a wrong result.
    assert runs
    assert all(run.expected and meter.measure(run, most_samples=4).cycles for run in runs)


@every_primitive
def test_every_variant_has_a_value_for_each_option_and_is_the_only_one_with_them(primitive):
    offered = {(option.name, value) for option in primitive.options for value in option.labels}
    assert {pair for variant in primitive.variants for pair in variant.parameters.items()} == offered
    choices = {tuple(variant.parameters[option.name] for option in primitive.options) for variant in primitive.variants}
    assert len(choices) == len(primitive.variants)
    assert primitive.vectors


def test_options_of_one_name_are_one_option():
    seen = {}
    for option in (option for primitive in primitives().values() for option in primitive.options):
        assert seen.setdefault(option.name, option) == option


@every_primitive
def test_tables_list_their_fields_as_the_headers_do(primitive):
    headers = re.sub(r"(?s)/\*.*?\*/", "", "".join(path.read_text() for path in SYMMETRIC_FOLDER.rglob("*.h")))
    pending = list(next(published_runs(primitive, primitive.variants[0])).call.arguments)
    for record in (each for each in pending if hasattr(each, "fields")):
        found = re.search(rf"struct \{{([^{{}}]*)\}} {record.c_type};|struct {record.c_type} \{{([^{{}}]*)", headers)
        assert re.findall(r"(\w+)[,;]", found[1] or found[2]) == list(record.fields)
        pending += record.fields.values()


@pytest.mark.parametrize("folder", generating_folders())
def test_generated_files_are_current(folder):
    for path, content in generated_files(folder).items():
        assert path.read_text() == content, "run python -m cyclescout.families.ciphers.symmetric.generation"
