/* The steps that both kinds of padding share. */
#ifndef CYCLESCOUT_SIGNATURE_H
#define CYCLESCOUT_SIGNATURE_H

#include "api/internal.h"

CS_INLINE void cyclescout_fill(uint8_t *bytes, uint8_t value, size_t length)
{
    for (size_t i = 0; i < length; i++)
        bytes[i] = value;
}

CS_INLINE void cyclescout_copy(uint8_t *to, cyclescout_bytes from)
{
    for (size_t i = 0; i < from.length; i++)
        to[i] = from.data[i];
}

CS_INLINE bool cyclescout_equal(const uint8_t *a, const uint8_t *b, size_t length)
{
    unsigned difference = 0;
    for (size_t i = 0; i < length; i++)
        difference |= (unsigned)(a[i] ^ b[i]);
    return !difference;
}

CS_INLINE cyclescout_status cyclescout_admit_signature(const cyclescout_key *key, cyclescout_operation operation,
                                                       size_t length, size_t workspace_words)
{
    cyclescout_status status = cyclescout_admit(key, operation, workspace_words);
    return status == CYCLESCOUT_OK && length != cyclescout_modulus_bytes(key) ? CYCLESCOUT_WRONG_LENGTH : status;
}

#ifdef CYCLESCOUT_HAS_RSA_PRIVATE
/* Signs the padded message in place, if `status` says that there is one. */
CS_INLINE cyclescout_status cyclescout_sign(cyclescout_status status, const cyclescout_key *key, uint8_t *signature,
                                            size_t length, const uint8_t *random, uint32_t *workspace,
                                            size_t workspace_words)
{
    if (status == CYCLESCOUT_OK)
        status = cyclescout_rsa_private(key, signature, signature, length, random, workspace, workspace_words);
    if (status != CYCLESCOUT_OK)
        cyclescout_fill(signature, 0, length);
    return status;
}
#endif

#ifdef CYCLESCOUT_HAS_RSA_PUBLIC
/* Leaves the padded message at the end of the workspace, and at least as much room before it. */
CS_INLINE cyclescout_status cyclescout_recover(uint8_t **padded, const cyclescout_key *key, const uint8_t *signature,
                                               size_t length, uint32_t *workspace)
{
    const cyclescout_open_key *open = cyclescout_opened(key);
    const cyclescout_stage *stage = open->stage;
    *padded = (uint8_t *)(workspace + stage->workspace_words) - length;
    return (cyclescout_status)cs_pk_rsa_public(stage->program, &open->pairs[0].key, *padded, signature, length, workspace);
}
#endif

#endif
