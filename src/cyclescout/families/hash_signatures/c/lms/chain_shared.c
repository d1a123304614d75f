#include "lms/lms.h"

CS_ROUTINE void cs_lms_chain_shared(const cs_lms_program *program, uint8_t *block, unsigned first, unsigned end)
{
    CS_TRACE((), (steps));
    CS_COUNT(steps, end - first);
    uint32_t state[8];
    CS_ROLLED
    do {
        block[CS_LMS_PREFIX_BYTES] = (uint8_t)first;
        CS_EACH(i, 8)
            state[i] = cs_sha256_initial_state[i];
        program->compress(state, block, 0, 64);
        cs_write_be32(block + CS_LMS_LINK_AT, state, 32);
    } while (++first != end);
}
