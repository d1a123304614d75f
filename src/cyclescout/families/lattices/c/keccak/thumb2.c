/* The form with deferred rotations. Its rounds need r9, so a build that reserves it gets the portable twin. */
#include "assembly/naked.h"
#include "keccak/words.h"

#if defined(CS_ASSEMBLY_FOR_THUMB2) && !defined(CYCLESCOUT_RESERVED_R9)
#include "keccak/thumb2_rounds.h"
#else
typedef uint32_t word;
#define PARTS 2
#define ROTATE cs_rol32
#include "keccak/rounds.h"

CS_INLINE void csi_keccak_thumb2(uint32_t *state, const uint32_t *constants)
{
    for (unsigned i = 0; i < 2 * CS_KECCAK_LANES; i++)
        state[i] = cs_ror32(state[i], cs_keccak_deferred_bits[i]);
    all_rounds(state, constants);
    for (unsigned i = 0; i < 2 * CS_KECCAK_LANES; i++)
        state[i] = cs_rol32(state[i], cs_keccak_deferred_bits[i]);
}
#endif

CS_ROUTINE void cs_keccak_thumb2(cs_keccak_state *state)
{
    CS_TRACE((), ());
    csi_keccak_thumb2(state->words, cs_keccak_interleaved_constants);
}
