#include "assembly/naked.h"
#include "keccak/words.h"

#if defined(CS_ASSEMBLY_FOR_THUMB2) && defined(__ARM_FEATURE_UNALIGNED) && !defined(__ARM_BIG_ENDIAN)
#define UNUSED __attribute__((unused))

/* The exchanges of words.h, on r4 and r5. */
#define EXCHANGE(distance, mask)                                                                                       \
    "eor ip, r5, r4, lsr #" #distance "; and ip, ip, #" #mask "; eor.w r5, r5, ip; eor r4, r4, ip, lsl #" #distance "\n"
#ifdef __ARM_FEATURE_DSP
#define EXCHANGE_HALVES(low, high, first, second)                                                                      \
    "pkhtb " #high ", " #second ", " #first ", asr #16; pkhbt " #low ", " #first ", " #second ", lsl #16\n"
#else
#define EXCHANGE_HALVES(low, high, first, second)                                                                      \
    "lsr.w " #high ", " #second ", #16; lsr.w " #low ", " #first ", #16\n"                                             \
    "orr " #high ", " #low ", " #high ", lsl #16\n"                                                                    \
    "uxth.w " #low ", " #first "; orr " #low ", " #low ", " #second ", lsl #16\n"
#endif

CS_ASSEMBLY void csi_keccak_add_deferred(UNUSED uint32_t *words, UNUSED const uint8_t *bits,
                                         UNUSED const uint8_t *input, UNUSED size_t lanes)
{
    CS_ASSEMBLY_BODY(csi_keccak_add_deferred, 24,
    "push.w {r4, r5, r6, r7, r8, lr}\n"
    "1: ldr.w lr, [r2, #4]; ldrb.w r7, [r1, #1]; ldr ip, [r2], #8; ldrb r6, [r1], #2; ldr r8, [r0, #4]\n"
    EXCHANGE_HALVES(r4, r5, ip, lr)
    EXCHANGE(8, 0x00ff00ff) EXCHANGE(4, 0x0f0f0f0f) EXCHANGE(2, 0x33333333) EXCHANGE(1, 0x55555555)
    "negs r7, r7; rors r5, r7; eor r8, r8, r5; ldr.w r5, [r0]; str r8, [r0, #4]\n"
    "negs r6, r6; rors r4, r6; eors r5, r4; subs r3, #1; str r5, [r0], #8; bne 1b\n"
    "pop.w {r4, r5, r6, r7, r8, pc}\n");
}

CS_ASSEMBLY void csi_keccak_read_deferred(UNUSED const uint32_t *words, UNUSED const uint8_t *bits,
                                          UNUSED uint8_t *output, UNUSED size_t lanes)
{
    CS_ASSEMBLY_BODY(csi_keccak_read_deferred, 16,
    "push.w {r4, r5, r6, lr}\n"
    "1: ldr.w r5, [r0, #4]; ldrb ip, [r1, #1]; ldr r4, [r0], #8; ldrb r6, [r1], #2; ror r4, r4, r6; ror r5, r5, ip\n"
    EXCHANGE(1, 0x55555555) EXCHANGE(2, 0x33333333) EXCHANGE(4, 0x0f0f0f0f) EXCHANGE(8, 0x00ff00ff)
    EXCHANGE_HALVES(ip, r6, r4, r5)
    "str.w r6, [r2, #4]; str ip, [r2], #8; subs r3, #1; bne 1b\n"
    "pop {r4, r5, r6, pc}\n");
}
#else
CS_INLINE void csi_keccak_add_deferred(uint32_t *words, const uint8_t *bits, const uint8_t *input, size_t lanes)
{
    for (; lanes; lanes--, input += 8) {
        const keccak_pair pair = keccak_load_interleaved(input);
        *words++ ^= cs_rol32(pair.first, *bits++);
        *words++ ^= cs_rol32(pair.second, *bits++);
    }
}

CS_INLINE void csi_keccak_read_deferred(const uint32_t *words, const uint8_t *bits, uint8_t *output, size_t lanes)
{
    for (; lanes; lanes--, words += 2, bits += 2, output += 8)
        keccak_store_interleaved(output, (keccak_pair){cs_ror32(words[0], bits[0]), cs_ror32(words[1], bits[1])});
}
#endif

CS_ROUTINE void cs_keccak_add_deferred(cs_keccak_state *state, size_t first, const uint8_t *input, size_t lanes)
{
    CS_TRACE((), (lanes_moved));
    CS_COUNT(lanes_moved, lanes);
    csi_keccak_add_deferred(state->words + 2 * first, cs_keccak_deferred_bits + 2 * first, input, lanes);
}

CS_ROUTINE void cs_keccak_read_deferred(const cs_keccak_state *state, size_t first, uint8_t *output, size_t lanes)
{
    CS_TRACE((), (lanes_moved));
    CS_COUNT(lanes_moved, lanes);
    csi_keccak_read_deferred(state->words + 2 * first, cs_keccak_deferred_bits + 2 * first, output, lanes);
}
