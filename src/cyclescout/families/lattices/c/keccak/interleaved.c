#include "keccak/words.h"

typedef uint32_t word;
#define PARTS 2
#define ROTATE cs_rol32
#include "keccak/rounds.h"

CS_ROUTINE void cs_keccak_interleaved(cs_keccak_state *state)
{
    CS_TRACE((), ());
    all_rounds(state->words, cs_keccak_interleaved_constants);
}
