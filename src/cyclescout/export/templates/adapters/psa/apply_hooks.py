"""python3 apply_hooks.py MBEDTLS_FOLDER

Makes Mbed TLS 3.6 ask this driver just before it would use its own code. The hooks do nothing unless the library's
configuration defines CYCLESCOUT_PSA_DRIVER. A second run changes nothing, and neither does one that is refused.
"""

from __future__ import annotations

import argparse
import re
import shutil
import sys
from pathlib import Path

HEADER = Path(__file__).with_name("cyclescout_psa.h")
KEY = "attributes, key_buffer, key_buffer_size"
# For each wrapper file: the library's own functions, and the call that goes before each.
HOOKS = {
    "psa_crypto_driver_wrappers.h": {
        "psa_sign_hash_builtin": (
            f"sign_hash({KEY}, alg, hash, hash_length, signature, signature_size, signature_length)"
        ),
        "psa_verify_hash_builtin": f"verify_hash({KEY}, alg, hash, hash_length, signature, signature_length)",
        "psa_generate_key_internal": f"generate_key({KEY}, key_buffer_length)",
        "psa_key_agreement_raw_builtin": (
            f"key_agreement({KEY}, alg, peer_key, peer_key_length, shared_secret, shared_secret_size, "
            "shared_secret_length)"
        ),
    },
    "psa_crypto_driver_wrappers_no_static.c": {
        "psa_export_public_key_internal": f"export_public_key({KEY}, data, data_size, data_length)",
    },
}
OPENING, CLOSING = "#if defined(CYCLESCOUT_PSA_DRIVER)", "#endif /* CYCLESCOUT_PSA_DRIVER */"
INDENT = " " * 12


class RefusalError(Exception):
    pass


def check_version(folder: Path) -> None:
    headers = (folder / "include" / "mbedtls" / name for name in ("build_info.h", "version.h"))
    text = "".join(header.read_text("latin-1") for header in headers if header.is_file())
    found = re.search(r'#define MBEDTLS_VERSION_STRING +"((\d+\.\d+)\.(\d+))', text)
    if not found:
        raise RefusalError(f"{folder} is not Mbed TLS's source: no header in its include/mbedtls gives a version.")
    if found[2] != "3.6":
        raise RefusalError(f"{folder} has Mbed TLS {found[1]}, and these hooks fit only the driver wrappers of 3.6.")
    if int(found[3]) < 3:
        raise RefusalError(
            f"{folder} has Mbed TLS {found[1]}, which frees its copy of the driver's random secrets without wiping it. "
            "Update to 3.6.3 or a later 3.6."
        )


def hooked(path: Path, calls: dict[str, str]) -> bytes:
    text = path.read_bytes().decode("latin-1")
    newline = "\r\n" if "\r\n" in text else "\n"
    text = re.sub(rf"(?ms)^{re.escape(OPENING)}\r?$.*?^{re.escape(CLOSING)}\r?\n", "", text)

    def insert(what: str, pattern: str, *lines: str) -> str:
        places = [found.start() for found in re.finditer(pattern, text, re.MULTILINE)]
        if len(places) != 1:
            raise RefusalError(
                f"{path} is not as Mbed TLS 3.6 has it: {what} stands there {len(places)} times, and not once. "
                f"Call the functions of {HEADER.name} from it yourself."
            )
        return text[: places[0]] + newline.join((OPENING, *lines, CLOSING, "")) + text[places[0] :]

    text = insert("the end of the drivers' headers", r"^/\* END-driver headers \*/", f'#include "{HEADER.name}"')
    for fallback, call in calls.items():
        text = insert(
            f"the call of {fallback}",
            rf"^ *(?:return\( *|status = ){fallback}\(",
            f"{INDENT}status = cyclescout_transparent_{call};",
            f"{INDENT}if (status != PSA_ERROR_NOT_SUPPORTED)",
            f"{INDENT}    return status;",
        )
    return text.encode("latin-1")


def planned_files(folder: Path) -> dict[Path, bytes]:
    """A build may generate the wrappers again, so their templates get the hooks too, and first, to be the older."""
    check_version(folder)
    planned = {folder / "library" / HEADER.name: HEADER.read_bytes()}
    for name, calls in HOOKS.items():
        places = (folder / "scripts" / "data_files" / "driver_templates" / f"{name}.jinja", folder / "library" / name)
        present = [path for path in places if path.is_file()]
        if not present:
            raise RefusalError(f"{folder} has neither library/{name} nor its template. Name Mbed TLS's whole source.")
        planned.update((path, hooked(path, calls)) for path in present)
    return planned


def write_whole(path: Path, content: bytes) -> None:
    draft = path.with_name(f"{path.name}.draft")
    draft.write_bytes(content)
    if path.exists():
        shutil.copymode(path, draft)
    draft.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path, metavar="MBEDTLS_FOLDER", help="the one that holds include and library")
    try:
        planned = planned_files(parser.parse_args().folder)
        changed = [path for path, content in planned.items() if not path.exists() or path.read_bytes() != content]
        for path in changed:
            write_whole(path, planned[path])
            print(f"Wrote {path}")
    except (RefusalError, OSError) as error:
        sys.exit(str(error))
    print("The hooks are in place." if changed else "The hooks were already in place.")


if __name__ == "__main__":
    main()
