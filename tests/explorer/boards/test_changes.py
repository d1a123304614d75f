"""What a change to the C does to a board's readings."""

import re

import pytest

from cyclescout.common.errors import InputError
from cyclescout.explorer import BoardFacts, Options, explore, import_logs, plan_bench
from cyclescout.explorer.platforms.boards.importing import review
from cyclescout.explorer.platforms.boards.schema import Readings
from cyclescout.explorer.platforms.boards.standing import remainder_of, standing_of
from cyclescout.native.library import LIBRARY_FOLDER
from cyclescout.native.meters.board.sources import hashes_of_routines
from tests.support.boards import SMALL_BITS, simulated_log

FACTS = BoardFacts(name="board", clock_hz=50_000_000)
SOURCES = {
    "shared.h": """
        #include "routine.h"
        #define STEP 3
        enum { FIRST, SECOND };
        typedef struct { uint32_t low; } pair;
        extern const uint8_t box[2];
        CS_INLINE uint32_t twice(uint32_t x) { return 2 * x; }
        uint32_t cs_leaf(uint32_t x);
    """,
    "one.c": """
        #include "shared.h"
        CS_ROUTINE uint32_t cs_leaf(uint32_t x) { return twice(x) + SECOND; }
        CS_ROUTINE uint32_t cs_caller(const pair *x) { return cs_leaf(x->low) + STEP; }
    """,
    "two.c": """
        #include "shared.h"
        CS_ROUTINE uint32_t cs_look_up(uint32_t x) {
        #ifdef __thumb2__
            x &= 1;
        #endif
            return box[x];
        }
    """,
    "box.c": '#include "shared.h"\nconst uint8_t box[2] = {7, 9};',
}


def hashes(folder, old="", new=""):
    for name, text in SOURCES.items():
        (folder / name).write_text(text.replace(old, new))
    return hashes_of_routines(sorted(folder.glob("*.c")), [LIBRARY_FOLDER])


@pytest.fixture(scope="module")
def unchanged(tmp_path_factory):
    return hashes(tmp_path_factory.mktemp("c"))


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("return ", "/* why */\n\n return  ", ""),
        ("FIRST, SECOND };", "FIRST, SECOND, THIRD };\n#define MORE 1\nCS_INLINE int other(void) { return 1; }", ""),
        ("FIRST, SECOND", "FIRST, BETWEEN, SECOND", "cs_leaf"),
        ("2 * x", "x + x", "cs_leaf"),
        ("STEP 3", "STEP 4", "cs_caller"),
        ("{ uint32_t low;", "{ uint32_t high, low;", "cs_caller"),
        ("{7, 9}", "{7, 8}", "cs_look_up"),
        ("x &= 1", "x %= 2", "cs_look_up"),
    ],
)
def test_a_routines_hash_follows_what_it_compiles_from_and_nothing_else(unchanged, tmp_path, old, new, changed):
    now = hashes(tmp_path, old, new)
    assert now.keys() == {"cs_leaf", "cs_caller", "cs_look_up"}
    assert [routine for routine in now if now[routine] != unchanged[routine]] == changed.split()


@pytest.fixture(scope="module")
def board():
    return import_logs({"log": simulated_log().encode()}, FACTS).board


@pytest.fixture(scope="module")
def outdated(board):
    """As if it had timed an earlier Garner's recombination."""
    (readings,) = board.readings
    routines = [
        timed._replace(source="0") if timed.routine == "cs_rsa_garner" else timed for timed in readings.routines
    ]
    return board.model_copy(update={"readings": [readings.model_copy(update={"routines": routines})]})


def test_rows_that_use_no_changed_routine_are_ranked_as_before_and_others_are_refused(board, outdated):
    def ranked(on, crt):
        options = Options(bits=SMALL_BITS, axes={"crt": [crt], "block_bits": [256], "cache": ["none"]})
        return [(row.config, row.cycles) for row in explore("ssl-handset", on, options).stages[0].ranking]

    assert ranked(outdated, "src") == ranked(board, "src")
    with pytest.raises(InputError, match=r"change to the code of .*cs_rsa_garner.*--bits 512 --board BOARD"):
        ranked(outdated, "mrc")
    assert "cs_rsa_garner" in review(outdated).warnings[0]


def test_a_bench_of_what_changed_makes_the_board_whole_again(board, outdated):
    whole = plan_bench("rsa-blocks", SMALL_BITS)
    remainder = remainder_of(whole, outdated)
    timed = re.findall(r'GROUP\("(\w+)"', remainder.files()["cs_bench_plan.h"].decode())
    assert {"cs_rsa_garner", "whole_operation"} <= set(timed)
    assert not any(routine.startswith(("cs_mp_", "cs_modexp_")) for routine in timed)
    assert remainder.call_count < whole.call_count / 10

    # This run of the bench has five more cycles of overhead.
    lines = (line.split(",") for line in simulated_log().splitlines()[2:-1])
    kept = (f"{a},{b},{name},{int(cycles) + 5},ok" for a, b, name, cycles, _ in lines if name in (*timed, "overhead"))
    logs = {"log": "\n".join(kept).encode()}
    (renewed,) = import_logs(logs, FACTS, earlier=outdated).board.readings
    assert [count - 5 for count in renewed.cycles] == board.readings[0].cycles
    assert not standing_of(renewed).stale
    with pytest.raises(InputError, match="at the same clock"):
        import_logs(logs, FACTS.model_copy(update={"clock_hz": 10**8}), earlier=outdated)
    with pytest.raises(InputError, match="nothing is left to run"):
        remainder_of(whole, board)


def test_readings_that_the_first_release_stored_still_count_for_unchanged_routines():
    # The id and the number of calls are those that version 0.1.0 gives for this bench.
    readings = Readings(bench="cs:modern:1024:95ba57:33b9ba", cycles=list(range(1, 1 + 2469)))
    standing = standing_of(readings)
    assert "cs_pk_group_power" in standing.stale
    assert not {"cs_ct_below", "cs_mp_zero", "cs_pk_rsa_private", "cs_pk_rsa_public"} & standing.stale
    assert standing.cycles[:3] == [1, 2, 3]


def test_a_board_file_of_the_first_release_ranks_as_a_new_one_does(board):
    stored = Readings(bench="cs:rsa-blocks:512:a44a9c:6d0554", cycles=board.readings[0].cycles)
    released, options = board.model_copy(update={"readings": [stored]}), Options(bits=SMALL_BITS)
    old, new = (explore("ssl-handset", measured, options) for measured in (released, board))
    assert [stage.winner.cycles for stage in old.stages] == [stage.winner.cycles for stage in new.stages]
    assert review(released).warnings == ()
