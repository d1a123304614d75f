/*
 * RFC 5246, 8.1.2 strips the shared secret's leading zeros, and the time to hash it tells how many there were. Over
 * many exchanges with one exponent that gives secrets away (the Raccoon attack), so the exponent is consumed here.
 */
#include "api/internal.h"

/* Returns how many bytes are left. The rest are zeroed. */
static CS_ROUTINE size_t strip_zeros(uint8_t *number, size_t length)
{
    size_t zeros = 0;
    while (zeros < length && !number[zeros])
        zeros++;
    cyclescout_copy(number, (cyclescout_bytes){number + zeros, length - zeros});
    cyclescout_fill(number + length - zeros, 0, zeros);
    return length - zeros;
}

cyclescout_status cyclescout_premaster_agree(const cyclescout_key *key, uint8_t *premaster, size_t *premaster_length,
                                             cyclescout_bytes peer, uint8_t *exponent, size_t exponent_length,
                                             uint32_t *workspace, size_t workspace_words)
{
    size_t length = cyclescout_modulus_bytes(key), room = *premaster_length;
    *premaster_length = 0;
    cyclescout_status status = cyclescout_admit(key, CYCLESCOUT_GROUP_POWER, workspace_words);
    if (status == CYCLESCOUT_OK && room < length)
        status = CYCLESCOUT_SHORT_OUTPUT;
    if (status == CYCLESCOUT_OK && peer.length > length)
        status = CYCLESCOUT_WRONG_LENGTH;
    if (status == CYCLESCOUT_OK) {
        cyclescout_fill(premaster, 0, length - peer.length);
        cyclescout_copy(premaster + length - peer.length, peer);
        status = cyclescout_group_power(key, premaster, premaster, length, exponent, exponent_length, NULL, workspace,
                                        workspace_words);
    }
    if (status == CYCLESCOUT_OK) {
        *premaster_length = strip_zeros(premaster, length);
        cyclescout_wipe_frames(cyclescout_opened(key)->stage->stack_bytes);
    }
    for (volatile uint8_t *byte = exponent; exponent_length; exponent_length--)
        *byte++ = 0;
    return status;
}
