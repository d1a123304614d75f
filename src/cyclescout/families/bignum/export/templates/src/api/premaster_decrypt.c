/* RFC 5246, 7.4.7.1. Whether the padding was right steers no branch, address or status, or the peer has an oracle. */
#include "api/internal.h"

enum { VERSION_BYTES = CYCLESCOUT_PREMASTER_BYTES - CYCLESCOUT_SUBSTITUTE_BYTES };

/* The secret's length is known, so every part of the padding has a fixed place and nothing is searched for. */
static CS_ROUTINE void replace_if_padded(uint8_t *substitute, const uint8_t *padded, size_t length)
{
    size_t separator = length - CYCLESCOUT_PREMASTER_BYTES - 1;
    cs_limb wrong = (cs_limb)(padded[0] | (padded[1] ^ 2) | padded[separator]);
    for (size_t i = 2; i < separator; i++)
        wrong |= cs_mask_below(padded[i], 1);
    cs_limb is_padded = cs_mask_below(wrong, 1);

    const uint8_t *sent = padded + length - CYCLESCOUT_SUBSTITUTE_BYTES;
    for (size_t i = 0; i < CYCLESCOUT_SUBSTITUTE_BYTES; i++)
        substitute[i] ^= (uint8_t)((substitute[i] ^ sent[i]) & is_padded);
}

cyclescout_status cyclescout_premaster_decrypt(const cyclescout_key *key, uint8_t *premaster, const uint8_t *input,
                                               size_t length, uint16_t client_version, cyclescout_bytes substitute,
                                               const uint8_t *random, uint32_t *workspace, size_t workspace_words)
{
    if (substitute.length != CYCLESCOUT_SUBSTITUTE_BYTES)
        return CYCLESCOUT_WRONG_LENGTH;
    premaster[0] = (uint8_t)(client_version >> 8);
    premaster[1] = (uint8_t)client_version;
    cyclescout_copy(premaster + VERSION_BYTES, substitute);

    cyclescout_status status = cyclescout_admit_length(key, CYCLESCOUT_RSA_PRIVATE, length, workspace_words);
    if (status != CYCLESCOUT_OK)
        return status;
    const cyclescout_open_key *open = cyclescout_opened(key);
    const cyclescout_stage *stage = open->stage;
    if (stage->program->blind && !random)
        return CYCLESCOUT_BAD_ARGUMENT;

    /* The result is written last, from the start of a workspace that is over twice as long. */
    uint8_t *padded = (uint8_t *)(workspace + stage->workspace_words) - length;
    cs_pk_status found = cs_pk_rsa_private(stage->program, &open->private_key, padded, input, length, random, workspace);
    if (found == CS_PK_OK)
        replace_if_padded(premaster + VERSION_BYTES, padded, length);
    cyclescout_wipe(workspace, stage->workspace_words);
    cyclescout_wipe_frames(stage->stack_bytes);
    return found == CS_PK_INPUT_TOO_LARGE ? CYCLESCOUT_OK : (cyclescout_status)found;
}
