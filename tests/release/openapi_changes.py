"""The changes between two OpenAPI documents that would break a client of the first."""

_METHODS = ("get", "post", "put", "patch", "delete")
_FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")


def breaking_changes(old, new):
    comparison = _Comparison(old, new)
    for path, item in old["paths"].items():
        for method in (each for each in _METHODS if each in item):
            place = f"{method.upper()} {path}"
            if later := new["paths"].get(path, {}).get(method):
                yield from comparison.operations(item[method], later, place)
            else:
                yield f"{place} is gone"


class _Comparison:
    def __init__(self, old, new):
        self._schemas = [each["components"]["schemas"] for each in (old, new)]
        self._under_way = set()

    def operations(self, old, new, place):
        # Generated clients name their functions after it.
        if old["operationId"] != new["operationId"]:
            yield f"{place} has another operationId"
        for part in ("query", "path", "header"):
            yield from self._compare(_parameters(old, part), _parameters(new, part), f"{place} {part}", is_sent=True)
        body, later_body = old.get("requestBody", {}), new.get("requestBody", {})
        if later_body.get("required") and not body.get("required"):
            yield f"{place} now needs a body"
        yield from self._contents(body, later_body, f"{place} body", is_sent=True)
        for status, response in old["responses"].items():
            if status in new["responses"]:
                yield from self._contents(response, new["responses"][status], f"{place} {status}", is_sent=False)
            elif status.startswith("2"):
                yield f"{place} no longer answers {status}"

    def _contents(self, old, new, place, *, is_sent):
        for media_type, content in old.get("content", {}).items():
            if (later := new.get("content", {}).get(media_type)) is None:
                yield f"{place} is no longer {media_type}"
            else:
                yield from self._compare(content.get("schema", {}), later.get("schema", {}), place, is_sent=is_sent)

    def _compare(self, old, new, place, *, is_sent):
        """What a client sends must still be taken. What it reads must still be there, and of a type that it knows."""
        pair = (old.get("$ref"), new.get("$ref"), is_sent)
        if pair in self._under_way:
            return []
        if all(pair[:2]):
            self._under_way.add(pair)
        olds, news = (_alternatives(*each) for each in zip((old, new), self._schemas, strict=True))
        found = []
        if is_sent and "default" in old and old["default"] != new.get("default"):
            found.append(f"{place} has another default")
        for earlier in olds:
            alike = [later for later in news if _has_type(earlier, later)]
            if alike:
                found += min((list(self._same_type(earlier, later, place, is_sent)) for later in alike), key=len)
            elif is_sent or earlier.get("type") == "object":
                found.append(f"{place} can no longer be {earlier.get('type', 'anything')}")
        for later in () if is_sent else news:
            if not any(_has_type(later, earlier) for earlier in olds):
                found.append(f"{place} can now be {later.get('type', 'anything')}")
        self._under_way.discard(pair)
        return found

    def _same_type(self, old, new, place, is_sent):
        # A reply may have new values, as it may have new fields.
        if (values := _values(new)) and (lost := (_values(old) or {"others"} if is_sent else _values(old)) - values):
            yield f"{place} can no longer be {', '.join(sorted(map(str, lost)))}"
        if is_sent:
            yield from (f"{place} has a stricter {name}" for name in _stricter(old, new))
        was_needed, is_needed = set(old.get("required", ())), set(new.get("required", ()))
        for name in sorted(is_needed - was_needed if is_sent else was_needed - is_needed):
            yield f"{place}.{name} {'is now required' if is_sent else 'may now be missing'}"
        for name, schema in old.get("properties", {}).items():
            if name in new.get("properties", {}):
                yield from self._compare(schema, new["properties"][name], f"{place}.{name}", is_sent=is_sent)
            else:
                yield f"{place}.{name} is gone"
        for inner, later in zip(_members(old), _members(new), strict=False):
            yield from self._compare(inner, later, f"{place}[]", is_sent=is_sent)


def _parameters(operation, part):
    found = [each for each in operation.get("parameters", ()) if each["in"] == part]
    return {
        "type": "object",
        "properties": {each["name"]: each["schema"] for each in found},
        "required": [each["name"] for each in found if each.get("required")],
    }


def _alternatives(schema, named):
    if "$ref" in schema:
        return _alternatives(named[schema["$ref"].rpartition("/")[2]], named)
    listed = schema.get("anyOf") or schema.get("oneOf")
    return [each for one in listed for each in _alternatives(one, named)] if listed else [schema]


def _has_type(schema, wider):
    kind = schema.get("type")
    return wider.get("type") in (None, kind, "number" if kind == "integer" else kind)


def _values(schema):
    return {schema["const"]} if "const" in schema else set(schema.get("enum", ()))


def _members(schema):
    """The schemas of an array's items, or of a table's values."""
    values = [schema.get("items"), schema.get("additionalProperties"), *schema.get("patternProperties", {}).values()]
    return [each for each in (*schema.get("prefixItems", ()), *values) if isinstance(each, dict)]


def _stricter(old, new):
    yield from (name for name in _FLOORS if name in new and (name not in old or new[name] > old[name]))
    yield from (name for name in _CEILINGS if name in new and (name not in old or new[name] < old[name]))
    yield from (name for name in ("pattern", "multipleOf") if name in new and new[name] != old.get(name))
    if new.get("additionalProperties") is False and old.get("additionalProperties") is not False:
        yield "additionalProperties"
