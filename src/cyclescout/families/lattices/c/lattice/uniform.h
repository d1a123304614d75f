/*
 * Rejection sampling of the public matrix. The file that includes this one defines `coefficient`, the modulus Q, the
 * FIELD_BITS that a candidate takes of the stream, the CANDIDATE_MASK of those that count, and the routine's name,
 * UNIFORM. The scheme's header has its contract.
 */
#include "keccak/keccak.h"
#include "lattice/fields.h"

/* Three lanes: the least that holds whole candidates. A block of SHAKE128 is seven of them. */
enum { BATCH_BYTES = 24, BATCH = 8 * BATCH_BYTES / FIELD_BITS };

CS_ROUTINE unsigned UNIFORM(const cs_keccak *keccak, cs_sponge *sponge, coefficient *entry, unsigned surplus,
                            unsigned wanted)
{
    CS_TRACE((), (carried, squeezes, batches, accepted));
    coefficient *next = entry, *const enough = entry + wanted;
    CS_COUNT(carried, surplus);
    LATTICE_ROLLED
    for (; surplus; surplus--, next++)
        *next = next[wanted];
    /* The stream goes to the end of the room, where the coefficients never catch up with it. */
    uint8_t *const end = (uint8_t *)(enough + BATCH);
    LATTICE_ROLLED
    do {
        const size_t bytes = ((size_t)(enough - next) + BATCH - 1) / BATCH * BATCH_BYTES;
        uint8_t *stream = end - bytes;
        CS_COUNT(squeezes, 1);
        CS_COUNT(batches, bytes / BATCH_BYTES);
        cs_sponge_squeeze(keccak, sponge, stream, bytes);
        LATTICE_ROLLED
        do {
            LATTICE_EACH(half, 2) {
                const uint32_t words[] = {lattice_word(stream, 3 * half), lattice_word(stream, 3 * half + 1),
                                          lattice_word(stream, 3 * half + 2)};
                LATTICE_EACH(i, BATCH / 2) {
                    const uint32_t candidate = lattice_field(words, i, FIELD_BITS) & CANDIDATE_MASK;
                    if (candidate < Q) {
                        CS_COUNT(accepted, 1);
                        *next++ = (coefficient)candidate;
                    }
                }
            }
        } while ((stream += BATCH_BYTES) != end);
    } while (next < enough);
    return (unsigned)(next - enough);
}
