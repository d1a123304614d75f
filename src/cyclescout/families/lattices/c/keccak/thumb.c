#include "assembly/naked.h"
#include "keccak/words.h"

#ifdef CS_ASSEMBLY_FOR_THUMB
#include "keccak/thumb_rounds.h"
#else
typedef uint32_t word;
#define PARTS 2
#define ROTATE cs_rol32
#include "keccak/rounds.h"
#define csi_keccak_thumb all_rounds
#endif

CS_ROUTINE void cs_keccak_thumb(cs_keccak_state *state)
{
    CS_TRACE((), ());
    csi_keccak_thumb(state->words, cs_keccak_interleaved_constants);
}
