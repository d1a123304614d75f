#include "keccak/words.h"

CS_ROUTINE void cs_keccak_add_interleaved(cs_keccak_state *state, size_t first, const uint8_t *input, size_t lanes)
{
    CS_TRACE((), (lanes_moved));
    CS_COUNT(lanes_moved, lanes);
    uint32_t *word = state->words + 2 * first;
    KECCAK_ROLLED
    do {
        const keccak_pair pair = keccak_load_interleaved(input);
        *word++ ^= pair.first;
        *word++ ^= pair.second;
        input += 8;
    } while (--lanes);
}

CS_ROUTINE void cs_keccak_read_interleaved(const cs_keccak_state *state, size_t first, uint8_t *output, size_t lanes)
{
    CS_TRACE((), (lanes_moved));
    CS_COUNT(lanes_moved, lanes);
    const uint32_t *word = state->words + 2 * first;
    KECCAK_ROLLED
    do {
        keccak_store_interleaved(output, (keccak_pair){word[0], word[1]});
        word += 2;
        output += 8;
    } while (--lanes);
}
