"""The suite, and a variant of each primitive in it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from cyclescout.explorer.spaces.space import Axis, Choice, Configuration, Parameters, Value
from cyclescout.families.ciphers.spaces.primitives.variants import axis_of, name_of, named_options
from cyclescout.families.ciphers.symmetric.aeads import Aead, AeadVariant
from cyclescout.families.ciphers.symmetric.declaration import Option, Variant
from cyclescout.families.ciphers.symmetric.sha256 import SHA256
from cyclescout.families.ciphers.symmetric.tls_suites import SUITES, RecordLayer, record_layers

_PRF = SHA256.options[0]
_PRF_AXIS = axis_of(_PRF)


def _choice(family: str, options: Iterable[Option], variant: Variant) -> Choice:
    own = named_options(options, variant.parameters)
    labels = (option.labels[variant.parameters[option.name]] for option in own)
    return Choice("-".join((family, *name_of(own, variant.parameters))), "; ".join(labels))


def _titled(title: str, choice: Choice) -> Choice:
    return Choice(choice.value, f"{title}: {choice.label}")


def aead_choices(aead: Aead, variant: AeadVariant) -> tuple[Choice, Choice]:
    """The cipher's and the authenticator's."""
    family, cipher = aead.options[-1].name.partition("_")[0], aead.cipher
    authenticator = _choice(family, aead.options, variant.authenticator)
    return _titled(cipher.title, _choice(cipher.name, cipher.options, variant.cipher)), authenticator


def _choices_of(layer: RecordLayer) -> tuple[Choice, Choice]:
    primitive, variant, mac = layer.suite.cipher, layer.cipher, layer.suite.mac
    if isinstance(primitive, Aead) and isinstance(variant, AeadVariant):
        return aead_choices(primitive, variant)
    assert mac
    assert layer.mac
    authenticator = _titled(mac.title, _choice(mac.name, mac.options[:1], layer.mac))
    return _titled(primitive.title, _choice(primitive.name, primitive.options, variant)), authenticator


_CHOICES = {layer: _choices_of(layer) for layer in record_layers()}
_LAYERS: dict[tuple[Value, ...], RecordLayer] = {
    (layer.suite.name, cipher.value, authenticator.value, layer.prf.parameters[_PRF.name]): layer
    for layer, (cipher, authenticator) in _CHOICES.items()
}

AXES = (
    Axis(
        "suite",
        "Suite",
        "What protects the records. An obsolete suite is ranked only if it is named.",
        tuple(Choice(suite.name, suite.title, by_default=not suite.is_obsolete) for suite in SUITES.values()),
        is_ranked=True,
    ),
    Axis(
        "cipher",
        "Cipher",
        "The variant of the suite's cipher.",
        tuple(dict.fromkeys(cipher for cipher, _ in _CHOICES.values())),
    ),
    Axis(
        "authenticator",
        "Authenticator",
        "The variant of the suite's GHASH, Poly1305 or hash for HMAC.",
        tuple(dict.fromkeys(authenticator for _, authenticator in _CHOICES.values())),
    ),
    replace(_PRF_AXIS, choices=tuple(_titled("PRF", choice) for choice in _PRF_AXIS.choices)),
)

CONVENTIONAL: Parameters = {
    "suite": "aes128-gcm",
    "cipher": "aes-four-tables-rolled",
    "authenticator": "ghash-table4",
    _PRF.name: 1,
}


def _values(parameters: Parameters) -> tuple[Value, ...]:
    return tuple(parameters[axis.name] for axis in AXES if axis.name in parameters)


@cache
def _beginnings() -> set[tuple[Value, ...]]:
    return {values[:count] for values in _LAYERS for count in range(len(AXES) + 1)}


def conflict(parameters: Parameters) -> str | None:
    suite, *others = values = _values(parameters)
    return None if values in _beginnings() else f"the suite {suite} has no row with {', '.join(map(str, others))}"


def layer_of(parameters: Parameters) -> RecordLayer:
    return _LAYERS[_values(parameters)]


def configuration_of(parameters: Parameters) -> Configuration:
    suite, cipher, authenticator, rounds = _values(parameters)
    variants = (str(value).partition("-")[2] for value in (cipher, authenticator))
    config = "-".join((str(suite), *variants, f"prf{rounds}"))
    own = {axis.name: parameters[axis.name] for axis in AXES}
    return Configuration(config, own, config, layer_of(parameters).needs)
