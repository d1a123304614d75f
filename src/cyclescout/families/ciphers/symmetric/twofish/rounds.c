#include "symmetric/twofish/rounds.h"

/* Only with zero keying does a longer key slow the rounds. */
#define ZERO_KEYING(name, inverse)                                                                                     \
    CS_ROUTINE void name(const void *context, uint8_t *output, const uint8_t *input, size_t count)                     \
    {                                                                                                                  \
        CS_TRACE((), (blocks, with_third_layer, with_fourth_layer));                                                   \
        const cs_twofish_context *const twofish = context;                                                             \
        CS_COUNT(blocks, count);                                                                                       \
        CS_COUNT(with_third_layer, count * (twofish->layers > 2));                                                     \
        CS_COUNT(with_fourth_layer, count * (twofish->layers > 3));                                                    \
        CS_ROLLED                                                                                                      \
        for (; count; count--, input += 16, output += 16)                                                              \
            one_block(twofish, output, input, CS_TWOFISH_ZERO, inverse, false, CS_ORDINARY);                           \
    }

ZERO_KEYING(cs_twofish_encrypt_zero_rolled, false)
ZERO_KEYING(cs_twofish_decrypt_zero_rolled, true)
BOTH_DIRECTIONS(minimal_rolled, CS_TWOFISH_MINIMAL, false, CS_ORDINARY)
BOTH_DIRECTIONS(partial_rolled, CS_TWOFISH_PARTIAL, false, CS_ORDINARY)
BOTH_DIRECTIONS(partial_unrolled, CS_TWOFISH_PARTIAL, true, CS_ORDINARY)
BOTH_DIRECTIONS(full_rolled, CS_TWOFISH_FULL, false, CS_ORDINARY)
BOTH_DIRECTIONS(full_unrolled, CS_TWOFISH_FULL, true, CS_ORDINARY)
