#include "keccak/words.h"

typedef uint64_t word;
#define PARTS 1
#define ROTATE cs_rol64
#include "keccak/rounds.h"

CS_ROUTINE void cs_keccak_lanes(cs_keccak_state *state)
{
    CS_TRACE((), ());
    all_rounds(state->lanes, cs_keccak_constants);
}
