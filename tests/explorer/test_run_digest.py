from cyclescout.explorer.pipeline.verifying.run_digest import run_digest
from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.spaces.listing import conventional_configuration
from cyclescout.families.bignum.spaces.stage import ModernStage
from cyclescout.native.calls import Buffer, Call, Constant, Record, Run, Symbol
from cyclescout.native.tracer import trace


def test_runs_that_differ_in_any_argument_have_other_digests():
    shared = Buffer(4)
    arguments = [
        (Buffer(4), Buffer(4)),
        (shared, shared),
        (Buffer(4), Buffer(8)),
        (Buffer(4), Buffer(4, b"key")),
        (Constant(b"key"),),
        (Constant(b"key", is_in_flash=True),),
        (Constant(b"other"),),
        (Record("table", {"step": Symbol("cs_one")}),),
        (Record("table", {"step": Symbol("cs_other")}),),
        (1,),
        (2,),
    ]
    assert len({run_digest(Run(Call("cs_any", given))) for given in arguments}) == len(arguments)


def test_awkward_rsa_keys_have_one_digest_for_every_seed_even_once_they_are_traced():
    space, stage = SPACES["modern"], ModernStage(name="sign", space="modern", operation="private", bits=512)
    row = conventional_configuration(space, stage)
    own, *awkward = map(run_digest, space.task(stage, 1).secret_runs(row))
    runs = space.task(stage, 2).secret_runs(row)
    trace(runs)
    assert run_digest(runs[0]) != own
    assert list(map(run_digest, runs[1:])) == awkward
