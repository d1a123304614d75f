"""One small study that tests share."""

from functools import cache

from cyclescout.app.storage.specs import StudySpec
from cyclescout.app.storage.studies import StoredStudy
from cyclescout.explorer import load_target
from cyclescout.explorer.study.options import StudyOptions
from cyclescout.explorer.study.running import run_study
from cyclescout.native.targets import with_fields

ODD_NAME = "=1|</script><img src=x> *c*"
OPTIONS = StudyOptions(kernels=("idea", "rc6"), message_bytes=1024)


@cache
def small_study():
    """Its spec and its result. The machine with the odd name is the baseline with a window of four."""
    baseline = load_target("4w-base")
    cramped = with_fields(baseline, {"name": ODD_NAME, "out_of_order.window": 4})
    spec = StudySpec(baseline=baseline, targets=(load_target("4w"), load_target("dataflow"), cramped), options=OPTIONS)
    return spec, run_study(spec.targets, spec.baseline, spec.options)


def store_study(service):
    spec, result = small_study()
    with service.writing() as session:
        return StoredStudy.add(session, spec=spec, result=result).id
