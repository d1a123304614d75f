/* RSAES-PKCS1-v1_5 of a pre-master secret: 00 02, a filling with no zero byte, 00, the secret. */
#include "api/internal.h"

static CS_ROUTINE void pad(uint8_t *padded, size_t length, const uint8_t *premaster, const uint8_t *filling)
{
    size_t filling_bytes = CYCLESCOUT_FILLING_BYTES(length);
    *padded++ = 0;
    *padded++ = 2;
    /* A zero becomes ff. Each byte keeps 7 bits of entropy, and no retry tells where the zeros were. */
    for (size_t i = 0; i < filling_bytes; i++)
        *padded++ = (uint8_t)(filling[i] | cs_mask_below(filling[i], 1));
    *padded++ = 0;
    cyclescout_copy(padded, (cyclescout_bytes){premaster, CYCLESCOUT_PREMASTER_BYTES});
}

cyclescout_status cyclescout_premaster_encrypt(const cyclescout_key *key, uint8_t *output, size_t length,
                                               cyclescout_bytes premaster, cyclescout_bytes filling,
                                               uint32_t *workspace, size_t workspace_words)
{
    cyclescout_status status = cyclescout_admit_length(key, CYCLESCOUT_RSA_PUBLIC, length, workspace_words);
    if (status != CYCLESCOUT_OK)
        return status;
    const cyclescout_open_key *open = cyclescout_opened(key);
    const cyclescout_stage *stage = open->stage;
    if (!stage->encrypts)
        return CYCLESCOUT_WRONG_STAGE;
    if (premaster.length != CYCLESCOUT_PREMASTER_BYTES || filling.length < CYCLESCOUT_FILLING_BYTES(length))
        return CYCLESCOUT_WRONG_LENGTH;

    /* It begins with a zero byte, so it is below the modulus, and the ciphertext always takes its place. */
    pad(output, length, premaster.data, filling.data);
    status = (cyclescout_status)cs_pk_rsa_public(stage->program, &open->pairs[0].key, output, output, length, workspace);
    cyclescout_wipe(workspace, stage->workspace_words);
    cyclescout_wipe_frames(stage->stack_bytes);
    return status;
}
