"""Which scheme? The question becomes a batch, with a member for each value of one setting."""

from pathlib import Path

from cyclescout.app.errors import FieldError, blaming
from cyclescout.app.service.references import resolve_workload
from cyclescout.app.service.requests import UNNAMED_BATCH, BatchRequest, ChoiceRequest
from cyclescout.common.errors import unknown_name
from cyclescout.explorer.workloads.protocols import SchemeChoice, scheme_choices
from cyclescout.explorer.workloads.stages import account_of


def choice_named(name: str) -> SchemeChoice:
    choices = scheme_choices()
    if name.strip().lower() not in choices:
        raise unknown_name("choice", name, choices)
    return choices[name.strip().lower()]


def batch_for(request: ChoiceRequest, folder: Path | None = None) -> BatchRequest:
    with blaming("choice"):
        choice = choice_named(request.choice)
    name, options, reference = choice.setting, request.options, request.workload or choice.workloads[0]
    with blaming("workload"):
        workload = resolve_workload(reference, folder)
    if name not in workload.settings or not (offered := workload.settings[name].choices):
        raise FieldError("workload", f"{workload.name} has no choice of {name}. Try {' or '.join(choice.workloads)}.")
    if name in options.settings:
        raise FieldError("settings", f"{name} is what is to be chosen. To compare only some, list them as the schemes.")
    with blaming("schemes"):
        values = [workload.settings[name].value_of(name, value) for value in request.schemes or offered]

    def title_with(value: object) -> str | None:
        chosen = options.model_copy(update={"settings": options.settings | {name: value}, "bits": None})
        scheme = account_of(workload, chosen, {}).schemes.get(name)
        return scheme.title if scheme else None

    with blaming("settings"):
        titles = {title_with(value) for value in values}
    if None in titles or len(titles) < len(set(values)):
        raise FieldError("choice", f"These settings, keys and certificates leave {workload.name} no choice of {name}.")
    members = {"workloads": [reference], "targets": [request.target], "settings": {name: values}}
    return BatchRequest.model_validate({"name": request.name or UNNAMED_BATCH, **members, "options": options})
