#include "keccak/words.h"

CS_ROUTINE void cs_keccak_add_plain(cs_keccak_state *state, size_t first, const uint8_t *input, size_t lanes)
{
    CS_TRACE((), (lanes_moved));
    CS_COUNT(lanes_moved, lanes);
    uint64_t *lane = state->lanes + first;
    KECCAK_ROLLED
    do {
        *lane++ ^= keccak_load_word(input) | (uint64_t)keccak_load_word(input + 4) << 32;
        input += 8;
    } while (--lanes);
}

CS_ROUTINE void cs_keccak_read_plain(const cs_keccak_state *state, size_t first, uint8_t *output, size_t lanes)
{
    CS_TRACE((), (lanes_moved));
    CS_COUNT(lanes_moved, lanes);
    const uint64_t *lane = state->lanes + first;
    KECCAK_ROLLED
    do {
        const uint64_t bits = *lane++;
        keccak_store_word(output, (uint32_t)bits);
        keccak_store_word(output + 4, (uint32_t)(bits >> 32));
        output += 8;
    } while (--lanes);
}
