#include "keccak/words.h"

static const uint8_t last_bit[8] = {[7] = 0x80};

CS_ROUTINE void cs_sponge_start(cs_sponge *sponge, unsigned rate)
{
    CS_TRACE((), ());
    /* Volatile, or the compiler would call memset, which may well go byte by byte. */
    volatile uint32_t *word = sponge->state.words;
    KECCAK_ROLLED
    do {
        KECCAK_UNROLLED
        for (unsigned i = 0; i < 5; i++) {
            *word++ = 0;
            *word++ = 0;
        }
    } while (word != sponge->state.words + 2 * CS_KECCAK_LANES);
    sponge->rate = rate;
    sponge->position = 0;
}

CS_INLINE size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

CS_ROUTINE void cs_sponge_absorb(const cs_keccak *keccak, cs_sponge *sponge, const uint8_t *input, size_t bytes)
{
    CS_TRACE((), (blocks, runs, pieces, single_bytes));
    while (bytes) {
        const size_t position = sponge->position, offset = position % 8;
        size_t taken;
        if (!offset && bytes >= 8) {
            CS_COUNT(runs, 1);
            taken = smaller(bytes, sponge->rate - position) / 8 * 8;
            keccak->add(&sponge->state, position / 8, input, taken / 8);
        } else {
            uint32_t lane[2] = {0, 0};
            taken = smaller(bytes, 8 - offset);
            CS_COUNT(pieces, 1);
            CS_COUNT(single_bytes, taken);
            KECCAK_ROLLED
            for (size_t i = 0; i < taken; i++)
                ((uint8_t *)lane)[offset + i] = input[i];
            keccak->add(&sponge->state, position / 8, (const uint8_t *)lane, 1);
        }
        input += taken;
        bytes -= taken;
        sponge->position = (uint32_t)(position + taken);
        if (sponge->position == sponge->rate) {
            CS_COUNT(blocks, 1);
            sponge->position = 0;
            keccak->permute(&sponge->state);
        }
    }
}

CS_ROUTINE void cs_sponge_finish(const cs_keccak *keccak, cs_sponge *sponge, unsigned suffix)
{
    CS_TRACE((), ());
    uint32_t lane[2] = {0, 0};
    ((uint8_t *)lane)[sponge->position % 8] = (uint8_t)suffix;
    keccak->add(&sponge->state, sponge->position / 8, (const uint8_t *)lane, 1);
    keccak->add(&sponge->state, sponge->rate / 8 - 1, last_bit, 1);
    sponge->position = sponge->rate;
}

CS_ROUTINE void cs_sponge_seed(const cs_keccak *keccak, cs_sponge *sponge, unsigned rate, const uint8_t *seed,
                               size_t bytes, uint32_t tail)
{
    CS_TRACE((), ());
    _Alignas(4) uint8_t lane[8];
    keccak_store_word(lane, tail);
    keccak_store_word(lane + 4, 0);
    cs_sponge_start(sponge, rate);
    sponge->position = rate;
    keccak->add(&sponge->state, 0, seed, bytes / 8);
    keccak->add(&sponge->state, bytes / 8, lane, 1);
    keccak->add(&sponge->state, rate / 8 - 1, last_bit, 1);
}

CS_ROUTINE void cs_sponge_squeeze(const cs_keccak *keccak, cs_sponge *sponge, uint8_t *output, size_t bytes)
{
    CS_TRACE((), (blocks, runs, pieces, single_bytes));
    while (bytes) {
        if (sponge->position == sponge->rate) {
            CS_COUNT(blocks, 1);
            sponge->position = 0;
            keccak->permute(&sponge->state);
        }
        const size_t position = sponge->position, offset = position % 8;
        size_t taken;
        if (!offset && bytes >= 8) {
            CS_COUNT(runs, 1);
            taken = smaller(bytes, sponge->rate - position) / 8 * 8;
            keccak->read(&sponge->state, position / 8, output, taken / 8);
        } else {
            uint8_t lane[8];
            taken = smaller(bytes, 8 - offset);
            CS_COUNT(pieces, 1);
            CS_COUNT(single_bytes, taken);
            keccak->read(&sponge->state, position / 8, lane, 1);
            KECCAK_ROLLED
            for (size_t i = 0; i < taken; i++)
                output[i] = lane[offset + i];
        }
        output += taken;
        bytes -= taken;
        sponge->position = (uint32_t)(position + taken);
    }
}
